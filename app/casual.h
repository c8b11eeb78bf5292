/* Games that count in no standings: a single one, and the exams that check bots. */
#pragma once

#include "app/session.h"
#include "referee/check/exam.h"

/* Both give false after an error or an interrupt. */

/* Plays the tournament's first entrant against its second, and sets the stored game's id. */
bool play_one_game(Session *session, Tournament *tournament, int64_t *id, Error *error);

/* Release with exams_free(). */
typedef LIST(Exam) Exams;

/* Adds an exam for each entrant. The sparring partner joins the tournament, as its last entrant. */
bool check_bots(Session *session, Tournament *tournament, Exams *exams, Error *error);
void exams_free(Exams *exams);
