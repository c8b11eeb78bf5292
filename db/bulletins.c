/*
 * A bulletin is a scratch file beside the database, which is written over in place and never
 * synced. It holds our structs as they are in memory, and is no format: a checksum, which also
 * covers their sizes, makes a reader pass over one that is half written or from another build.
 */
#include "db/bulletins.h"

#include "base/hash.h"
#include "db/sql.h"
#include "referee/formats/tournament.h"

#include <fcntl.h>
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

enum { MOST_GAMES = MAX_ENTRANTS / 2, READ_TRIES = 3 };

typedef struct {
    uint64_t checksum; /* of all that follows it */
    Wait wait;
    double seconds_left;
    int64_t games;
} Heading;

static uint64_t hash_bytes(uint64_t hash, const void *start, size_t length) {
    for (size_t i = 0; i < length; i++)
        hash = hash_number(hash, ((const unsigned char *)start)[i]);
    return hash;
}

static uint64_t checksum(const Heading *heading, const GameInProgress *games) {
    uint64_t hash = hash_number(sizeof *heading, sizeof *games);
    hash = hash_bytes(hash, &heading->wait, sizeof *heading - offsetof(Heading, wait));
    return hash_bytes(hash, games, (size_t)heading->games * sizeof *games);
}

void bulletins_post(Store *store, int64_t tournament, const Bulletin *bulletin) {
    Heading heading = {.wait = bulletin->wait,
                       .seconds_left = bulletin->seconds_left,
                       .games = LESSER(bulletin->games.count, MOST_GAMES)};
    heading.checksum = checksum(&heading, bulletin->games.items);
    struct iovec parts[] = {
        {&heading, sizeof heading},
        {bulletin->games.items, (size_t)heading.games * sizeof(GameInProgress)}};
    char *path = store_bulletin_file(store, tournament);
    int file = open(path, O_WRONLY | O_CREAT | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK, 0666);
    if (file >= 0) {
        names_add(&store->scratch_files, path);
        (void)!writev(file, parts, COUNT_OF(parts));
        close(file);
    }
    free(path);
}

static bool read_file(int file, Bulletin *bulletin) {
    Heading heading;
    if (pread(file, &heading, sizeof heading, 0) != sizeof heading || heading.games < 0 ||
        heading.games > MOST_GAMES)
        return false;
    GameInProgress *games = NEW_ARRAY(GameInProgress, heading.games);
    size_t length = (size_t)heading.games * sizeof *games;
    bool is_whole = pread(file, games, length, sizeof heading) == (ssize_t)length &&
                    heading.checksum == checksum(&heading, games);
    for (int i = 0; is_whole && i < heading.games; i++)
        is_whole =
            games[i].given >= 0 && games[i].plies >= games[i].given && games[i].plies <= MAX_PLIES;
    if (is_whole)
        *bulletin = (Bulletin){heading.wait, heading.seconds_left, {games, (int)heading.games}};
    else
        free(games);
    return is_whole;
}

bool bulletins_read(Store *store, int64_t tournament, Bulletin *bulletin) {
    *bulletin = (Bulletin){.seconds_left = -1};
    /* A referee that was killed has left its last one behind. */
    if (!store_tournament_is_running(store, tournament))
        return false;
    char *path = store_bulletin_file(store, tournament);
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    free(path);
    if (file < 0)
        return false;
    bool is_read = false;
    for (int tries = 0; !is_read && tries < READ_TRIES; tries++)
        is_read = read_file(file, bulletin);
    close(file);
    return is_read;
}
