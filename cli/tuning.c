#include "cli/tuning.h"

#include "cli/interrupt.h"
#include "cli/progress.h"
#include "cli/terminal.h"

#include <inttypes.h>

typedef struct {
    const Tuning *tuning;
    Progress progress;
} Display;

typedef struct {
    char text[32];
} Figure;

static Figure figure(const Tuner *tuner, double fitness) {
    Figure figure;
    if (tuner->assessor.is_solo)
        snprintf(figure.text, sizeof figure.text, "%.1f turns", fitness);
    else
        snprintf(figure.text, sizeof figure.text, "%.1f%%", 100 * fitness);
    return figure;
}

static long long pairs_in(const Tuner *tuner, int generations) {
    return (long long)generations * tuner->size * tuner->pairs;
}

static void show_bar(void *context, int pairs_begun) {
    Display *display = context;
    const Tuner *tuner = &display->tuning->tuner;
    progress_show_bar(&display->progress, pairs_in(tuner, tuner->generation) + pairs_begun,
                      pairs_in(tuner, display->tuning->generations) + tuner_playoff_pairs(tuner),
                      "pairs");
}

static void announce(const Tuning *tuning, Progress *progress) {
    const Tuner *tuner = &tuning->tuner;
    progress_notice(progress, "Tuning %s: %d individuals, %d pair%s each, seed %" PRIu64 ".",
                    tuner->strategy->name, tuner->size, tuner->pairs, plural(tuner->pairs),
                    tuner->assessor.seed);
    if (tuner->generation > 0)
        progress_notice(progress, "Resuming after generation %d.", tuner->generation);
    long long fresh = deck_fresh_count(&tuner->assessor.deck);
    if (tuner_openings_needed(tuner, tuning->generations) > fresh)
        progress_notice(progress,
                        "Warning: openings come round again after the first %lld, so the last "
                        "figure may flatter the weights.",
                        fresh);
}

static bool evolve(Tuning *tuning, Display *display, Error *error) {
    Tuner *tuner = &tuning->tuner;
    /* Saved before any game too, to keep the seed and to find a full disk early. */
    if (!tuning_save_checkpoint(tuning, error))
        return false;
    announce(tuning, &display->progress);
    for (GenerationFitness fitness; tuner->generation < tuning->generations;) {
        if (!tuner_advance(tuner, &fitness) || !tuning_save_checkpoint(tuning, error))
            return false;
        progress_notice(&display->progress, "Generation %d of %d: best %s, mean %s",
                        tuner->generation, tuning->generations, figure(tuner, fitness.best).text,
                        figure(tuner, fitness.mean).text);
        show_bar(display, 0);
    }
    return true;
}

static void report(const Tuning *tuning, const Champion *champion) {
    const Tuner *tuner = &tuning->tuner;
    if (champion->is_unchanged)
        puts("Nothing beat the starting weights in both the play-off and the rematch, so they are "
             "kept.");
    else
        printf(
            "Over %d further pairs, the play-off's winner made %s and the starting weights %s.\n",
            champion->pairs, figure(tuner, champion->fitness).text,
            figure(tuner, champion->working_fitness).text);
    terminal_print(stdout, "Wrote %s. Play it as %s:weights=%s\n", tuning->out,
                   tuner->strategy->name, tuning->out);
}

ExitCode tuning_run(Tuning *tuning, Error *error) {
    Tuner *tuner = &tuning->tuner;
    Display display = {tuning, progress_begin(pairs_in(tuner, tuner->generation))};
    tuner->assessor.stop = &interrupt_signal;
    tuner->assessor.report = show_bar;
    tuner->assessor.context = &display;
    interrupt_catch();
    Champion champion;
    bool is_done = evolve(tuning, &display, error) && tuner_choose_champion(tuner, &champion);
    progress_clear(&display.progress);
    tuner->assessor.context = NULL;
    if (is_done && tuning_save_weights(tuning, &champion.weights, error))
        report(tuning, &champion);
    if (is_done || error->kind)
        return EXIT_DONE;
    terminal_paragraph(stderr,
                       "Stopped with %d of %d generations saved in %s. Run the same command again "
                       "to resume.",
                       tuner->generation, tuning->generations, tuning->checkpoint);
    return (ExitCode)(EXIT_SIGNALLED + interrupt_signal);
}
