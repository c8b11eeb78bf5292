#include "cli/holdback.h"

#define TIME_TO_OUTLIVE SECONDS(1)

void holdback_save(Holdback *held, Writer *writer, GameRecord *record, Micros now) {
    if (record->reason == REASON_UNREACHABLE && !record->is_void)
        LIST_PUSH(held, (HeldGame){record, now + TIME_TO_OUTLIVE});
    else if (held->count > 0)
        LIST_PUSH(held, (HeldGame){record, 0});
    else
        writer_save(writer, record);
}

void holdback_release_due(Holdback *held, Writer *writer, Micros now) {
    int kept = 0;
    FOR_EACH (HeldGame, game, held) {
        if (kept > 0 || game->doubted_until > now)
            held->items[kept++] = *game;
        else
            writer_save(writer, game->record);
    }
    held->count = kept;
}

void holdback_end(Holdback *held, Writer *writer, bool was_signalled) {
    FOR_EACH (HeldGame, game, held)
        if (writer && !(game->doubted_until && was_signalled))
            writer_save(writer, game->record);
    free(held->items);
    *held = (Holdback){0};
}
