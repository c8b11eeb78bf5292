#include "cli/console.h"

#include "bots/bot.h"
#include "bots/catalog.h"

static BotTraits traits_of(const char *strategy) {
    const Strategy *found = catalog_find(strategy);
    return (BotTraits){found && found->thinks, found && found->keeps_memory,
                       bot_spec_names_a_file(strategy)};
}

static void show_notice(void *context, const char *sentence) {
    progress_notice(&((Console *)context)->progress, "%s", sentence);
}

static void show_trace(void *context, const char *url, bool sent, const char *bytes,
                       size_t length) {
    progress_trace(&((Console *)context)->progress, url, sent, bytes, length);
}

static void on_signal(uv_signal_t *handle, int number) {
    Console *console = handle->data;
    if (!console->signal_number)
        console->signal_number = number;
    console->on_interrupt(console);
}

void console_open(Console *console, const Arguments *arguments, Claims *claims,
                  void (*on_interrupt)(Console *)) {
    *console = (Console){.progress = progress_begin(0),
                         .on_interrupt = on_interrupt,
                         .log_directory = string_format("%s-logs", option_database(arguments))};
    console->venue = (VenueOptions){
        .loop = memory_check(uv_loop_init(&console->loop) == 0 ? &console->loop : NULL),
        .claims = claims,
        .log_directory = console->log_directory,
        .traits_of = traits_of,
        .trace = {option_given(arguments, OPTION_TRACE) ? show_trace : NULL, console},
        .notice = show_notice,
        .context = console,
    };
    /* Neither a bot that hangs up nor a closed pager may end the run. */
    signal(SIGPIPE, SIG_IGN);
    for (int i = 0; i < INTERRUPT_SIGNAL_COUNT; i++) {
        uv_signal_t *handle = &console->signals[i];
        uv_signal_init(&console->loop, handle);
        handle->data = console;
        uv_unref((uv_handle_t *)handle);
        if (interrupt_applies(INTERRUPT_SIGNALS[i]))
            uv_signal_start(handle, on_signal, INTERRUPT_SIGNALS[i]);
    }
}

ExitCode console_run(Console *console) {
    uv_run(&console->loop, UV_RUN_DEFAULT);
    for (int i = 0; i < INTERRUPT_SIGNAL_COUNT; i++)
        uv_close((uv_handle_t *)&console->signals[i], NULL);
    uv_run(&console->loop, UV_RUN_DEFAULT);
    uv_loop_close(&console->loop);
    progress_clear(&console->progress);
    free(console->log_directory);
    return console->signal_number ? (ExitCode)(EXIT_SIGNALLED + console->signal_number) : EXIT_DONE;
}
