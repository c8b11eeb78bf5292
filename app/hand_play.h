/* Playing a game by hand within a session. It is a casual tournament of its own, which is stored
 * when the game has a result, and otherwise leaves no trace. */
#pragma once

#include "app/session.h"
#include "referee/arena/hand_game.h"

/* Set the fields down to `team`, and zero the rest. Release with hand_play_free(). */
typedef struct {
    Activity activity;     /* first, so that an Activity pointer is a HandPlay pointer */
    Tournament tournament; /* of one game, with a person in it; it need not be stored yet */
    int64_t event;         /* unless 0, the game is a trial of this team of that event */
    int team;
    /* From hand_play_start() on: */
    Session *session;
    HandGame game;
    bool is_storing;
    bool has_ended; /* then the record has its id, or else the game's error says why not */
    /* The writer's while it is storing: */
    GameRecord copy;
    Error failure;
} HandPlay;

void hand_play_start(HandPlay *play, Session *session);
/* It must have ended, if it was started. */
void hand_play_free(HandPlay *play);

/* Plays it as the session's only activity, and sets the stored game's id. `attend` is called many
 * times a second while it is a person's turn, to move or to call the game off, and must not block.
 * False after an error or an interrupt. */
bool hand_play_alone(Session *session, Tournament *tournament,
                     void (*attend)(void *context, HandGame *game), void *context, int64_t *id,
                     Error *error);
