/* The games that people are playing by hand in a hosted event. Only the event loop uses it. */
#pragma once

#include "app/hand_play.h"
#include "app/presence.h"
#include "base/token.h"

enum {
    MAX_VISITORS = 100, /* who play a shipped bot at one time */
    USUAL_PATIENCE_MS = 120000,
    MAX_PATIENCE_MS = 600000,
};

typedef struct LobbyGame LobbyGame;

/* Set the first two fields, which are borrowed, and zero the rest. Release with lobby_free(). */
typedef struct {
    Session *session;
    Presences *presences;
    LIST(LobbyGame *) games;
} Lobby;

typedef struct {
    int team;             /* whose bot to play, or else NOBODY */
    const char *strategy; /* to play if there is no team */
    Seat seat;            /* the person's */
    int size;             /* 0 for the event's smallest */
    int patience_ms;      /* it is abandoned if nobody looks at it for so long */
} LobbyTerms;

/* A game as its player is told of it. Release with lobby_view_free(). */
typedef struct {
    HandStage stage; /* HAND_OVER only once it is stored */
    Seat seat;
    char *names[SEATS];
    GameInProgress game;
    int64_t id;
    char *why_called_off;
} LobbyView;

/* Gives the key with which to find the game again. */
LobbyGame *lobby_begin(Lobby *lobby, const Tournament *event, const LobbyTerms *terms, Token *key,
                       Error *error);
/* Also notes that its player is still there. */
LobbyGame *lobby_find(Lobby *lobby, const char *key, Error *error);
bool lobby_move(LobbyGame *game, Point to, Error *error);
void lobby_leave(LobbyGame *game);
LobbyView lobby_view(const LobbyGame *game);
void lobby_view_free(LobbyView *view);

/* On every tick. True while a game has yet to end. */
bool lobby_tend(Lobby *lobby);
void lobby_free(Lobby *lobby);
