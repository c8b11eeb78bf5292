#include "app/analyse.h"
#include "base/file.h"
#include "base/machine.h"
#include "cli/commands.h"
#include "cli/filter.h"
#include "cli/interrupt.h"
#include "cli/progress.h"
#include "referee/rules/lines.h"

#include <sys/stat.h>

enum { MOST_EFFORT = 1000, MOST_THREADS = 1024 };

#define BETWEEN_LOG_LINES SECONDS(10)

static const OptionId FILTERS[] = {OPTION_BOT, OPTION_OPPONENT, OPTION_TOURNAMENT,
                                   OPTION_ALL, OPTION_SIZE,     OPTION_LAST};

typedef struct {
    Progress progress;
    Micros next_log_line;
    int done, total;
    bool is_storing;
} Display;

static void show_progress(void *context, int done, int total) {
    Display *display = context;
    display->done = done;
    display->total = total;
    progress_show_bar(&display->progress, done, total, "games");
    if (display->progress.interactive || done == total || clock_steady() < display->next_log_line)
        return;
    progress_notice(&display->progress, "Analysing: %d of %d games done.", done, total);
    display->next_log_line = clock_steady() + BETWEEN_LOG_LINES;
}

static void warn_unstored(void *context, const Error *why) {
    Display *display = context;
    display->is_storing = false;
    progress_notice(&display->progress, "Warning: the analysis will not be stored: %s.",
                    why->message);
}

/* A database that can only be read still gives the answers and the suite. */
static Store *open_store(const char *path, Display *display, Error *error) {
    Error why = {0};
    Store *store = store_open(path, STORE_WRITE, &why);
    if (!store && why.kind != ERROR_SYSTEM)
        error_copy(error, &why);
    else if (!store && (store = store_open(path, STORE_READ, error)))
        warn_unstored(display, &why);
    error_clear(&why);
    return store;
}

static bool read_ids(const Arguments *arguments, GameIds *games, Error *error) {
    for (size_t i = 0; i < COUNT_OF(FILTERS); i++)
        if (option_given(arguments, FILTERS[i]))
            return REFUSE(error, "--%s and the ids of games do not go together; choose one",
                          OPTIONS[FILTERS[i]].name);
    for (int i = 0; i < arguments->word_count; i++) {
        int64_t id;
        if (!word_game_id(arguments->words[i], &id, error)) {
            error_prefix(error, "a bot is named with --bot");
            return false;
        }
        LIST_PUSH(games, id);
    }
    return true;
}

static bool find_losses(Store *store, const Arguments *arguments, GameIds *games, Error *error) {
    GameFilter filter = {.withdrawals = WITHOUT_WITHDRAWALS};
    if (option_given(arguments, OPTION_BOT) || option_given(arguments, OPTION_OPPONENT))
        filter.result = BOT_LOST;
    if (!filter_read(store, arguments, &filter, error) ||
        !history_find_games(store, &filter, games, NULL, error))
        return false;
    for (int low = 0, high = games->count - 1; low < high; low++, high--) {
        int64_t newer = games->items[low];
        games->items[low] = games->items[high];
        games->items[high] = newer;
    }
    return true;
}

/* A suite grows from one round of losses to the next, so what the file has is kept. */
static bool write_suite(const char *path, LostGames *losses, Error *error) {
    struct stat file;
    bool has_lines = stat(path, &file) == 0 && S_ISREG(file.st_mode) && file.st_size > 0;
    char *earlier = has_lines ? file_read_text(path, LINES_FILE_LIMIT_MIB, error) : NULL;
    if (error->kind)
        return false;
    Text text = {0};
    text_add(&text,
             earlier ? earlier : "# Positions in which games were lost, from kings analyse.\n");
    if (losses_extend_suite(losses, &text, error))
        (has_lines ? file_replace_text : file_write_text)(path, text_string(&text), error);
    else
        error_prefix(error, "%s is left as it was, since it is no suite", path);
    text_free(&text);
    free(earlier);
    return !error->kind;
}

static void report(const Arguments *arguments, LostGames *losses, Error *error) {
    const char *suite = option_string(arguments, OPTION_SUITE, NULL);
    Output output = option_output(arguments);
    output.hints = NULL; /* they name an option of show */
    if (losses->count == 0)
        output_paragraph(output_warnings(output), "There is no such loss to analyse.%s",
                         option_given(arguments, OPTION_ALL) ? ""
                                                             : " --all looks in every tournament.");
    if (!suite || write_suite(suite, losses, error))
        losses_report(losses, suite, output);
}

static void analyse_and_report(Store *store, const GameIds *games, const Arguments *arguments,
                               AnalyseOptions *options, Error *error) {
    Display *display = options->context;
    LostGames losses = {0};
    options->stores = display->is_storing;
    interrupt_catch();
    analyse_games(store, games, options, &losses, error);
    progress_clear(&display->progress);
    if (interrupt_signal)
        progress_notice(&display->progress, "Interrupted after %d of %d games.%s%s", display->done,
                        display->total,
                        option_given(arguments, OPTION_SUITE) ? " The suite was not written." : "",
                        display->is_storing ? " The same command carries on from there." : "");
    else if (!error->kind)
        report(arguments, &losses, error);
    losses_free(&losses);
}

static ExitCode analyse(const Arguments *arguments, Error *error) {
    Display display = {progress_begin(0), .is_storing = true};
    AnalyseOptions options = {.effort = 1,
                              .threads = machine_cores(),
                              .stop = &interrupt_signal,
                              .on_progress = show_progress,
                              .on_unstored = warn_unstored,
                              .context = &display};
    GameIds games = {0};
    bool is_valid =
        option_int(arguments, OPTION_EFFORT, 1, MOST_EFFORT, &options.effort, error) &&
        option_int(arguments, OPTION_CONCURRENCY, 1, MOST_THREADS, &options.threads, error) &&
        option_check_output_file(arguments, OPTION_SUITE, error) &&
        (arguments->word_count == 0 || read_ids(arguments, &games, error));
    Store *store = is_valid ? open_store(option_database(arguments), &display, error) : NULL;
    if (store && (games.count > 0 || find_losses(store, arguments, &games, error)))
        analyse_and_report(store, &games, arguments, &options, error);
    store_close(store);
    free(games.items);
    return interrupt_signal ? (ExitCode)(EXIT_SIGNALLED + interrupt_signal) : EXIT_DONE;
}

const Command COMMAND_ANALYSE = {
    .name = "analyse",
    .operands = "[ID...]",
    .summary = "Find the move that lost each game, and make tests of them",
    .details = "Each finding is a proof or an estimate, and says which. It is stored, and the\n"
               "game's replay then shows it.\n",
    .example = "kings analyse --bot mine --suite lost.txt",
    .max_words = ANY_NUMBER,
    .options = {{OPTION_BOT, "only the games that this bot lost; mine@v2 picks one version"},
                {OPTION_SUITE},
                {OPTION_EFFORT},
                {OPTION_DB},
                {OPTION_TOURNAMENT,
                 "which tournament (default: the latest, and any casual games since)"},
                {OPTION_ALL, "every game in the database"},
                {OPTION_OPPONENT, "only the games that this bot won"},
                {OPTION_SIZE, "only games on this board size"},
                {OPTION_LAST},
                THREADS_OPTION,
                {OPTION_JSON}},
    .run = analyse,
};
