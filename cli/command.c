#include "cli/command.h"

#include "base/memory.h"
#include "cli/guess.h"
#include "cli/terminal.h"

#include <popt.h>
#include <stdio.h>
#include <string.h>

const char BOT_NAMES_HELP[] =
    "  reference                      a shipped strategy (see kings bot --list)\n"
    "  lucky=random:seed=7            the same, with a name and settings\n"
    "  alice=http://127.0.0.1:8081    a running bot; commas separate replicas\n"
    "  'new=cmd:./mybot {port}'       a shell command to start; $PORT is set too\n"
    "  'old=cmd@8080:python3 bot.py'  the same, for a bot whose port is fixed\n"
    "  mine@3f2c1ab=cmd:./mybot       any name may carry a version\n";

int command_list_options(const Command *command, CommandOption options[MAX_COMMAND_OPTIONS + 1]) {
    int count = 0;
    for (; count < MAX_COMMAND_OPTIONS && command->options[count].id; count++)
        options[count] = command->options[count];
    options[count++] = (CommandOption){OPTION_HELP, NULL};
    for (CommandOption *use = options; use < options + count; use++)
        use->help = use->help ? use->help : OPTIONS[use->id].help;
    return count;
}

static struct poptOption popt_row(CommandOption use) {
    const Option *option = &OPTIONS[use.id];
    return (struct poptOption){
        .longName = option->name,
        .shortName = use.id == OPTION_HELP ? 'h' : '\0',
        .argInfo = option->value_name ? POPT_ARG_STRING : POPT_ARG_NONE,
        .val = (int)use.id,
        .descrip = use.help,
        .argDescrip = option->value_name,
    };
}

static void print_help(const Command *command, poptContext context) {
    char *usage = string_format("%s%s%s [OPTION...]\n\n%s.\n%s", command->name,
                                *command->operands ? " " : "", command->operands, command->summary,
                                command->details ? command->details : "");
    poptSetOtherOptionHelp(context, usage);
    poptPrintHelp(context, stdout, 0);
    if (command->takes_bots)
        printf("\nNaming a bot:\n%s", BOT_NAMES_HELP);
    printf("\nExample:\n  %s\n", command->example);
    free(usage);
}

static bool takes(const Command *command, OptionId id) {
    for (int i = 0; i < MAX_COMMAND_OPTIONS; i++)
        if (command->options[i].id == id)
            return true;
    return false;
}

static bool refuse_unknown(const Command *command, const char *word, Error *error) {
    char *typed = string_slice(word + strspn(word, "-"), word + strcspn(word, "="));
    Guess guess = {.typed = typed};
    OptionId meant = NO_OPTION;
    /* Among all commands' options, since one that is spelt rightly is no slip for another. */
    for (OptionId id = NO_OPTION + 1; id < OPTION_COUNT; id++)
        meant = guess_consider(&guess, OPTIONS[id].name) ? id : meant;
    if (meant == OPTION_HELP || (meant && takes(command, meant)))
        error_set(error, ERROR_INPUT, "%s has no option %s. Did you mean --%s?", command->name,
                  word, guess.best);
    else
        error_set(error, ERROR_INPUT, "%s has no option %s; kings %s --help lists them",
                  command->name, word, command->name);
    free(typed);
    return false;
}

static bool parse(const Command *command, poptContext context, Arguments *arguments, Error *error) {
    int id;
    while ((id = poptGetNextOpt(context)) > 0) {
        char *value = poptGetOptArg(context);
        arguments->values[id] = value ? value : string_copy("");
        LIST_PUSH(&arguments->all_values[id], arguments->values[id]);
    }
    if (id == POPT_ERROR_BADOPT)
        return refuse_unknown(command, poptBadOption(context, 0), error);
    if (id < -1)
        return REFUSE(error, "%s: %s. See kings %s --help", poptBadOption(context, 0),
                      poptStrerror(id), command->name);
    arguments->words = poptGetArgs(context);
    while (arguments->words && arguments->words[arguments->word_count])
        arguments->word_count++;
    return true;
}

static bool check(const Command *command, const Arguments *arguments, Error *error) {
    if (arguments->word_count < command->min_words)
        return REFUSE(error, "%s needs %s, as in: %s", command->name, command->operands,
                      command->example);
    if (arguments->word_count > 0 && command->max_words == 0 && takes(command, OPTION_TOURNAMENT))
        return REFUSE(error, "%s takes only options. Did you mean --tournament \"%s\"?",
                      command->name, arguments->words[0]);
    if (arguments->words && arguments->word_count > command->max_words)
        return REFUSE(
            error, "\"%s\" is one word too many (does something need quotes?). See kings %s --help",
            arguments->words[command->max_words], command->name);
    for (OptionId id = NO_OPTION + 1; id < OPTION_COUNT; id++)
        if (OPTIONS[id].value_name && string_equals(arguments->values[id], ""))
            return REFUSE(error, "--%s was given an empty value", OPTIONS[id].name);
    return options_exclude(arguments, OPTION_JSON, option_for_csv(arguments), error) &&
           options_exclude(arguments, OPTION_SVG, OPTION_JSON, error) &&
           options_exclude(arguments, OPTION_SVG, option_for_csv(arguments), error) &&
           options_exclude(arguments, OPTION_ALL, OPTION_TOURNAMENT, error);
}

/* A setting is often given twice on purpose, to override it. But someone who names two things
 * expects both to be used. */
static void warn_of_dropped_values(const Command *command, const Arguments *arguments) {
    static const bool NAMES_A_THING[OPTION_COUNT] = {[OPTION_TOURNAMENT] = true,
                                                     [OPTION_FROM] = true,
                                                     [OPTION_ROSTER] = true,
                                                     [OPTION_BOT] = true,
                                                     [OPTION_OPPONENT] = true};
    for (int i = 0; i < MAX_COMMAND_OPTIONS; i++) {
        OptionId id = command->options[i].id;
        if (NAMES_A_THING[id] && !command->options[i].repeats &&
            arguments->all_values[id].count > 1)
            terminal_paragraph(stderr, "Warning: %s takes one --%s, and uses only the last, %s.",
                               command->name, OPTIONS[id].name, arguments->values[id]);
    }
}

/* With either of these variables set, popt would take every option after the first bot for another
 * bot. They are put back afterwards, for the bots that we start. */
static poptContext open_parser(int argc, const char **argv, const struct poptOption *table) {
    static const char *const VARIABLES[] = {"POSIXLY_CORRECT", "POSIX_ME_HARDER"};
    char *values[COUNT_OF(VARIABLES)];
    for (size_t i = 0; i < COUNT_OF(VARIABLES); i++) {
        values[i] = string_copy(getenv(VARIABLES[i]));
        unsetenv(VARIABLES[i]);
    }
    poptContext context = poptGetContext(NULL, argc, argv, table, POPT_CONTEXT_NO_EXEC);
    for (size_t i = 0; i < COUNT_OF(VARIABLES); i++) {
        if (values[i])
            setenv(VARIABLES[i], values[i], true);
        free(values[i]);
    }
    return context;
}

ExitCode command_run(const Command *command, int argc, const char **argv, Error *error) {
    struct poptOption table[MAX_COMMAND_OPTIONS + 2] = {{0}};
    CommandOption options[MAX_COMMAND_OPTIONS + 1];
    for (int i = 0, count = command_list_options(command, options); i < count; i++)
        table[i] = popt_row(options[i]);
    argv[0] = "kings";
    poptContext context = open_parser(argc, argv, table);
    Arguments arguments = {0};
    ExitCode code = EXIT_DONE;
    if (parse(command, context, &arguments, error) && option_given(&arguments, OPTION_HELP)) {
        print_help(command, context);
    } else if (!error->kind && check(command, &arguments, error)) {
        warn_of_dropped_values(command, &arguments);
        code = command->run(&arguments, error);
    }
    for (int id = 0; id < OPTION_COUNT; id++)
        strings_free(&arguments.all_values[id]);
    poptFreeContext(context);
    return code;
}
