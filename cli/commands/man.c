#include "cli/commands.h"
#include "cli/template.h"
#include "cli/version.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

static const unsigned char TEMPLATE[] = {
#include "cli/templates/kings.man.inc"
};

/* So that no character is taken for a request, or is typeset as one that a shell does not know. */
static void print_character(char character) {
    const char *escape = character == '-'    ? "\\-"
                         : character == '\'' ? "\\(aq"
                         : character == '\\' ? "\\e"
                                             : NULL;
    if (escape)
        fputs(escape, stdout);
    else
        putchar(character);
}

static void print_words(const char *words) {
    for (; *words; words++)
        print_character(*words);
}

/* Without the indent that the lines have in --help. */
static void print_lines(const char *lines) {
    while (*(lines += strspn(lines, " \n"))) {
        fputs(*lines == '.' ? "\\&" : "", stdout);
        while (*lines && *lines != '\n')
            print_character(*lines++);
        putchar('\n');
    }
}

static void print_verbatim(const char *lines) {
    puts(".EX");
    print_lines(lines);
    puts(".EE");
}

static void print_option(CommandOption use) {
    const Option *option = &OPTIONS[use.id];
    fputs(".TP\n\\fB\\-\\-", stdout);
    print_words(option->name);
    if (option->value_name)
        printf("\\fR=\\fI%s", option->value_name);
    puts("\\fR");
    print_lines(use.help);
}

static void print_command(const Command *command) {
    fputs(".SS \"kings ", stdout);
    print_words(command->name);
    print_words(*command->operands ? " " : "");
    print_words(command->operands);
    puts("\"");
    print_words(command->summary);
    puts(".");
    print_lines(command->details ? command->details : "");
    CommandOption options[MAX_COMMAND_OPTIONS + 1];
    for (int i = 0, count = command_list_options(command, options); i < count; i++)
        if (options[i].id != OPTION_HELP)
            print_option(options[i]);
    puts(".PP\nExample:\n.RS");
    print_verbatim(command->example);
    puts(".RE");
}

static void print_commands(void) {
    for (const CommandGroup *group = COMMAND_GROUPS; group->title; group++) {
        fputs(".SH COMMANDS: ", stdout);
        for (const char *letter = group->title; *letter; letter++)
            putchar(toupper((unsigned char)*letter));
        putchar('\n');
        for (const Command *const *command = group->commands; *command; command++)
            print_command(*command);
    }
}

static void print_version(void) {
    fputs(KINGS_VERSION, stdout);
}

static void print_bot_names(void) {
    print_verbatim(BOT_NAMES_HELP);
}

static ExitCode man(const Arguments *arguments, Error *error) {
    (void)arguments, (void)error;
    template_print(TEMPLATE, (Filling[]){{"@VERSION@", print_version},
                                         {"@BOT_NAMES@\n", print_bot_names},
                                         {"@COMMANDS@\n", print_commands},
                                         {NULL}});
    return EXIT_DONE;
}

const Command COMMAND_MAN = {
    .name = "man",
    .operands = "",
    .summary = "Print the man page",
    .example = "kings man | man -l -",
    .run = man,
};
