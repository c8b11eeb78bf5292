#include "tests/unit/referee/formats/events.h"

Tournament event_of(const Format *format, int entrants, int pairs) {
    Tournament tournament = {.format = format, .pairs = pairs, .sizes = 1 << MIN_SIZE};
    tournament.openings = openings_corners(tournament.sizes);
    for (int i = 0; i < entrants; i++)
        LIST_PUSH(&tournament.entrants, (Entrant){0});
    return tournament;
}

Schedule *event_schedule(const Format *format, int entrants, int pairs) {
    Tournament tournament = event_of(format, entrants, pairs);
    return schedule_new(&tournament);
}

int event_draw(Schedule *schedule) {
    int before = schedule->matches.count;
    schedule_draw(schedule);
    return schedule->matches.count - before;
}

void event_score(Schedule *schedule, const Match *match, int wins) {
    for (int game = 0; match->players[1] != NOBODY && game < match->games; game++) {
        int swapped = game % 2;
        Fixture fixture = {{match->players[swapped], match->players[!swapped]},
                           match->round,
                           match->first_pair + game / 2};
        schedule_record(schedule, fixture, (game < wins) != swapped ? SEAT_FIRST : SEAT_SECOND);
    }
}

Schedule *event_rebuild(const Schedule *schedule, int count) {
    const Tournament *tournament = &schedule->tournament;
    Schedule *copy =
        event_schedule(tournament->format, tournament->entrants.count, tournament->pairs);
    copy->tournament.rounds = tournament->rounds;
    for (int i = 0; i < tournament->entrants.count; i++)
        copy->tournament.entrants.items[i].withdrawn = tournament->entrants.items[i].withdrawn;
    const Match *matches = schedule->matches.items;
    for (const Match *match = matches; match && match < matches + count; match++)
        schedule_add(copy, (Match){{match->players[0], match->players[1]},
                                   match->round,
                                   match->slot,
                                   match->first_pair,
                                   match->games});
    for (int i = count - 1; matches && i >= 0; i--)
        if (matches[i].wins[0] + matches[i].wins[1] > 0)
            event_score(copy, &matches[i], matches[i].wins[0]);
    return copy;
}

char *event_pairings(const Schedule *schedule, int from) {
    Text text = {0};
    for (int i = from; i < schedule->matches.count; i++) {
        const int16_t *players = schedule->matches.items[i].players;
        if (players[1] == NOBODY)
            text_format(&text, "%d-bye ", players[0]);
        else
            text_format(&text, "%d-%d ", players[0], players[1]);
    }
    return text_take(&text);
}
