/* Every option of every command, and reading their values. */
#pragma once

#include "base/names.h"
#include "referee/game/record.h"
#include "reports/data.h"

typedef enum {
    NO_OPTION,
    OPTION_ADD,
    OPTION_ALL,
    OPTION_ALLOW,
    OPTION_ALLOW_COMMANDS,
    OPTION_ALPHA,
    OPTION_ANALYSE,
    OPTION_ANCHOR,
    OPTION_BARE,
    OPTION_BENCHMARK,
    OPTION_BETA,
    OPTION_BOT,
    OPTION_BOT_SEEDS,
    OPTION_CA_FILE,
    OPTION_CHECKPOINT,
    OPTION_COLUMNS,
    OPTION_CONCURRENCY,
    OPTION_CREATE,
    OPTION_CSV,
    OPTION_DB,
    OPTION_DEADLINE,
    OPTION_DEMO,
    OPTION_DIRECTORY,
    OPTION_DRY_RUN,
    OPTION_EFFORT,
    OPTION_ELO0,
    OPTION_ELO1,
    OPTION_ENCODING,
    OPTION_EXCEL,
    OPTION_FITNESS,
    OPTION_FORMAT,
    OPTION_FROM,
    OPTION_GENERATIONS,
    OPTION_GRACE,
    OPTION_GRADES,
    OPTION_HELP,
    OPTION_HOLD,
    OPTION_HOST,
    OPTION_HOSTED_FORMAT,
    OPTION_INSTANCES,
    OPTION_JOIN_CODE,
    OPTION_JSON,
    OPTION_JUNIT,
    OPTION_KEEP_GOING,
    OPTION_LAST,
    OPTION_LIST,
    OPTION_LOG,
    OPTION_LOST,
    OPTION_MARGIN,
    OPTION_MARKDOWN,
    OPTION_MAX_PAIRS,
    OPTION_MAX_TIME,
    OPTION_MEMORY,
    OPTION_MIN_PAIRS,
    OPTION_MOVES,
    OPTION_NAME,
    OPTION_NO_CLOCK,
    OPTION_NOTE,
    OPTION_OPENINGS,
    OPTION_OPPONENT,
    OPTION_OUT,
    OPTION_OUTAGE_WAIT,
    OPTION_PAIRS,
    OPTION_PARAM,
    OPTION_POPULATION,
    OPTION_PORT,
    OPTION_PROXY,
    OPTION_PUBLIC_URL,
    OPTION_REASON,
    OPTION_REST,
    OPTION_RESUME,
    OPTION_ROSTER,
    OPTION_ROUNDS,
    OPTION_SEED,
    OPTION_SHARD,
    OPTION_SHOW_LOGS,
    OPTION_SHOW_REPLIES,
    OPTION_SIZE,
    OPTION_SIZES,
    OPTION_STARTS,
    OPTION_STEPS,
    OPTION_STRICT,
    OPTION_SUITE,
    OPTION_SVG,
    OPTION_TAKE,
    OPTION_THIRD_PLACE,
    OPTION_TIMEOUT,
    OPTION_TOP,
    OPTION_TOURNAMENT,
    OPTION_TRACE,
    OPTION_UNTIL,
    OPTION_VALUE_ONLY,
    OPTION_WARM_UP,
    OPTION_COUNT,
} OptionId;

/* What a shell offers for a value or an operand. */
typedef struct {
    const char *words; /* with spaces between; may be NULL */
    bool strategies, files;
} Hints;

typedef struct {
    const char *name;
    const char *value_name; /* NULL for a switch */
    const char *help;
    Hints hints;
} Option;

extern const Option OPTIONS[OPTION_COUNT];

/* One command line, parsed. */
typedef struct {
    char *values[OPTION_COUNT]; /* NULL if not given; "" for a switch that was */
    Strings
        all_values[OPTION_COUNT]; /* of one that is given several times; `values` has the last */
    const char *const *words;     /* what is not an option */
    int word_count;
} Arguments;

/* These leave `value` alone if the option was not given. */
bool option_int(const Arguments *arguments, OptionId id, int low, int high, int *value,
                Error *error);
bool option_real(const Arguments *arguments, OptionId id, double low, double high, double *value,
                 Error *error);
bool option_reason(const Arguments *arguments, Reason *reason, Error *error);
/* The opening's size must be set. */
bool option_starts(const Arguments *arguments, Opening *opening, Error *error);
/* Adds them to the line, whose opening must be set. */
bool option_moves(const Arguments *arguments, Line *line, Error *error);
/* Reads --concurrency as a number of threads: one a core unless it is given. */
bool option_threads(const Arguments *arguments, int *threads, Error *error);
/* Reads --shard I/N, if it is given. */
bool option_shard(const Arguments *arguments, int *shard, int *shards, Error *error);
bool option_seed(const Arguments *arguments, uint64_t *seed, Error *error);
const char *option_string(const Arguments *arguments, OptionId id, const char *otherwise);
bool option_given(const Arguments *arguments, OptionId id);
bool options_exclude(const Arguments *arguments, OptionId one, OptionId other, Error *error);
/* Refuses a file that cannot be written, or that is one of the command's inputs. */
bool option_check_output_file(const Arguments *arguments, OptionId id, Error *error);
/* The option that asks for CSV to be printed, if any does. With --grades, --excel is for that file.
 */
OptionId option_for_csv(const Arguments *arguments);
Output option_output(const Arguments *arguments);
const char *option_database(const Arguments *arguments);

bool word_game_id(const char *word, int64_t *id, Error *error);
