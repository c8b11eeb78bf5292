#include "bots/catalog.h"
#include "cli/commands.h"
#include "cli/template.h"

#include <stdio.h>
#include <string.h>

static const unsigned char BASH_TEMPLATE[] = {
#include "cli/templates/kings.bash.inc"
};
static const unsigned char ZSH_TEMPLATE[] = {
#include "cli/templates/kings.zsh.inc"
};

static Hints operand_hints(const Command *command) {
    Hints hints = command->hints;
    hints.strategies |= command->takes_bots;
    return hints;
}

static void print_words(Hints hints) {
    fputs(hints.words ? hints.words : "", stdout);
    for (const Strategy *const *strategy = STRATEGIES; hints.strategies && *strategy; strategy++)
        printf("%s%s", hints.words || strategy > STRATEGIES ? " " : "", (*strategy)->name);
}

static void print_bash_hints(Hints hints) {
    fputs("words='", stdout);
    print_words(hints);
    printf("'%s ;;\n", hints.files ? " files=yes" : "");
}

static void print_bash_table(void) {
    const Command *command;
    fputs("    help) words='help", stdout);
    for (int i = 0; (command = commands_at(i)); i++)
        printf(" %s", command->name);
    puts("' ;;");
    for (int i = 0; (command = commands_at(i)); i++) {
        CommandOption options[MAX_COMMAND_OPTIONS + 1];
        printf("    %s) options='", command->name);
        for (int j = 0, count = command_list_options(command, options); j < count; j++)
            printf("--%s%s", OPTIONS[options[j].id].name, j + 1 < count ? " " : "' ");
        print_bash_hints(operand_hints(command));
    }
    for (OptionId id = NO_OPTION + 1; id < OPTION_COUNT; id++) {
        if (OPTIONS[id].value_name) {
            printf("    --%s) ", OPTIONS[id].name);
            print_bash_hints(OPTIONS[id].hints);
        }
    }
}

/* Within single quotes, and within one field of a specification. */
static void print_zsh_text(const char *text) {
    for (; *text; text++) {
        if (*text == '\'')
            fputs("'\\''", stdout);
        else
            printf("%s%c", strchr("[]:\\", *text) ? "\\" : "", *text);
    }
}

static void print_zsh_value(const char *name, Hints hints) {
    bool has_words = hints.words || hints.strategies;
    putchar(':');
    print_zsh_text(name);
    fputs(!has_words ? ":" : hints.files ? ": _kings_words_or_files " : ":(", stdout);
    print_words(hints);
    fputs(has_words == hints.files ? "" : has_words ? ")" : "_files", stdout);
}

static void print_zsh_commands(void) {
    const Command *command;
    for (int i = 0; (command = commands_at(i)); i++) {
        printf("        '%s:", command->name);
        print_zsh_text(command->summary);
        puts("'");
    }
}

static void print_zsh_option(CommandOption use) {
    const Option *option = &OPTIONS[use.id];
    printf(" \\\n        '--%s%s[", option->name, option->value_name ? "=" : "");
    print_zsh_text(use.help);
    putchar(']');
    if (option->value_name)
        print_zsh_value(option->value_name, option->hints);
    putchar('\'');
}

static void print_zsh_arguments(void) {
    const Command *command;
    for (int i = 0; (command = commands_at(i)); i++) {
        CommandOption options[MAX_COMMAND_OPTIONS + 1];
        printf("    %s) _arguments -S", command->name);
        for (int j = 0, count = command_list_options(command, options); j < count; j++)
            print_zsh_option(options[j]);
        if (command->max_words > 0) {
            fputs(" \\\n        '*", stdout);
            print_zsh_value(command->operands, operand_hints(command));
            putchar('\'');
        }
        puts(" ;;");
    }
}

static ExitCode completion(const Arguments *arguments, Error *error) {
    const char *shell = arguments->words[0];
    if (string_equals(shell, "bash"))
        template_print(BASH_TEMPLATE, (Filling[]){{"    # @TABLE@\n", print_bash_table}, {NULL}});
    else if (string_equals(shell, "zsh"))
        template_print(ZSH_TEMPLATE, (Filling[]){{"        # @COMMANDS@\n", print_zsh_commands},
                                                 {"    # @ARGUMENTS@\n", print_zsh_arguments},
                                                 {NULL}});
    else
        error_set(error, ERROR_INPUT, "there is no completion for \"%.100s\"; choose bash or zsh",
                  shell);
    return EXIT_DONE;
}

const Command COMMAND_COMPLETION = {
    .name = "completion",
    .operands = "bash|zsh",
    .summary = "Print the completion script for a shell",
    .details = "An installed kings has these already.\n",
    .example = "kings completion bash >kings.bash && source kings.bash",
    .min_words = 1,
    .max_words = 1,
    .hints = {"bash zsh"},
    .run = completion,
};
