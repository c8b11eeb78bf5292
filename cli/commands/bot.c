#include "base/http/url.h"
#include "bots/catalog.h"
#include "bots/service.h"
#include "cli/commands.h"
#include "cli/listening.h"
#include "cli/terminal.h"

static void describe(const Strategy *strategy) {
    terminal_paragraph(stdout, "%s: %s.", strategy->name, strategy->summary);
    for (const Setting *setting = strategy->settings;
         setting < strategy->settings + MAX_SETTINGS && setting->key; setting++) {
        printf("  %s=%s  %s", setting->key, setting->is_file ? "FILE" : "N", setting->help);
        if (setting->usual)
            printf(" (default: %d)", setting->usual);
        putchar('\n');
    }
    Text keys = {0};
    for (int i = 0; i < weights_count(strategy->weights); i++)
        text_format(&keys, "%s%s", i ? ", " : "", strategy->weights[i].key);
    if (keys.length > 0)
        terminal_paragraph(stdout, "Its weights are %s.", keys.bytes);
    text_free(&keys);
}

static void list_strategies(void) {
    for (const Strategy *const *strategy = STRATEGIES; *strategy; strategy++) {
        fputs(strategy == STRATEGIES ? "" : "\n", stdout);
        describe(*strategy);
    }
}

static ExitCode run_bot(const Arguments *arguments, Error *error) {
    int port = DEFAULT_BOT_PORT;
    Bot bot;
    if (option_given(arguments, OPTION_LIST)) {
        list_strategies();
    } else if (arguments->word_count == 0) {
        error_set(error, ERROR_INPUT, "bot needs a strategy; kings bot --list describes them");
    } else if (option_int(arguments, OPTION_PORT, 0, 65535, &port, error) &&
               bot_open(&bot, arguments->words[0], error)) {
        Service service = {.bot = &bot, .log = stderr};
        listen_until_stopped(bot.strategy->name, option_string(arguments, OPTION_HOST, "127.0.0.1"),
                             port, service_handle, &service, error);
        bot_close(&bot);
    }
    return EXIT_DONE;
}

const Command COMMAND_BOT = {
    .name = "bot",
    .operands = "STRATEGY[:KEY=VALUE,...]",
    .summary = "Serve a shipped bot over HTTP",
    .example = "kings bot reference --port 8081",
    .max_words = 1,
    .hints = {.strategies = true},
    .options = {{OPTION_PORT}, {OPTION_HOST}, {OPTION_LIST}},
    .run = run_bot,
};
