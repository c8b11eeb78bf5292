#include "app/casual.h"
#include "app/rule.h"
#include "referee/formats/kinds.h"
#include "tests/unit/app/rig.h"

static const Adjustments UNCHANGED = {AS_BEFORE, AS_BEFORE, AS_BEFORE, AS_BEFORE};

/* Returns how many games the tournament has afterwards. */
static int resume_latest(Rig *rig) {
    Outcome outcome;
    Error error = {0};
    bool is_complete =
        resume(&rig->session, &(ResumeRequest){.adjustments = UNCHANGED}, &outcome, &error);
    assert_no_error(&error);
    assert_true(is_complete);
    int games = outcome.leaderboard.standings.games;
    outcome_free(&outcome);
    rig_new_session(rig);
    return games;
}

static bool make_ruling(Rig *rig, Ruling ruling, RulingOutcome *outcome, Error *error) {
    assert_true(session_open_store(&rig->session, STORE_WRITE, error));
    return rule(rig->session.store, &ruling, outcome, error);
}

TEST(an_interrupted_event_resumes_with_each_game_stored_once) {
    Rig rig;
    Error error = {0};
    rig_open(&rig);
    rig.interrupt_after = 1;
    assert_false(rig_run(&rig, "league", 10, &error));
    assert_no_error(&error);
    assert_int_equal(rig.times_stopped, 1);
    assert_int_equal(resume_latest(&rig), 60);
    assert_int_equal(rig.games_stored, 60);
    rig_close(&rig);
}

TEST(a_final_is_seeded_by_rank_once_the_league_is_over) {
    Rig rig;
    Error error = {0};
    rig_open(&rig);
    assert_true(rig_run(&rig, "league", 5, &error));
    RunRequest request = {rig_tournament(&rig, KIND_KNOCKOUT, "final", 0, 1), UNCHANGED, "league",
                          .top = 2};
    assert_true(run_plan(&rig.session, &request, &error));
    assert_int_equal(request.tournament.entrants.count, 2);
    assert_string_equal(request.tournament.entrants.items[0].name, "a");
    request.top = 3;
    assert_false(run_plan(&rig.session, &request, &error));
    assert_int_equal(error.cause, CAUSE_BAD_TOP);
    assert_refused(&error, "more than the 2 bots");
    tournament_free(&request.tournament);
    rig_close(&rig);
}

TEST(a_void_game_is_played_again) {
    Rig rig;
    Error error = {0};
    RulingOutcome outcome;
    rig_open(&rig);
    assert_true(rig_run(&rig, "league", 1, &error));
    assert_true(
        make_ruling(&rig, (Ruling){RULING_VOID, .note = "why", .games = {(int64_t[]){2, 4, 2}, 3}},
                    &outcome, &error));
    assert_true(outcome.is_unfinished && !outcome.is_running);
    assert_non_null(string_after(outcome.done.items[0], "2 games were voided: "));
    ruling_outcome_free(&outcome);
    assert_int_equal(resume_latest(&rig), 6);
    assert_int_equal(rig.games_stored, 8);
    rig_close(&rig);
}

TEST(a_ruling_is_made_whole_or_not_at_all) {
    Rig rig;
    Error error = {0};
    RulingOutcome outcome;
    rig_open(&rig);
    assert_true(rig_run(&rig, "league", 1, &error));
    Ruling withdrawal = {RULING_WITHDRAW, .bots = (const char *[]){"A", "nobody"}, .bot_count = 2};
    assert_false(make_ruling(&rig, withdrawal, &outcome, &error));
    assert_int_equal(error.cause, CAUSE_NO_SUCH_BOT);
    assert_refused(&error, "no bot called \"nobody\"");
    withdrawal.bot_count = 1;
    assert_true(make_ruling(&rig, withdrawal, &outcome, &error));
    ruling_outcome_free(&outcome);

    Ruling move = {RULING_SET_ADDRESS, .bots = (const char *[]){"b"}, .bot_count = 1};
    assert_true(address_parse(rig.bots[2].url, &move.address, &error));
    assert_false(make_ruling(&rig, move, &outcome, &error));
    assert_refused(&error, "also the endpoint of c");
    address_free(&move.address);
    rig_close(&rig);
}

TEST(default_names_make_way_for_chosen_ones) {
    Address random = {ADDRESS_STRATEGY, .strategy = "random"};
    Entry entries[] = {{"random", NULL, random, true},
                       {"Random", NULL, random},
                       {"random", NULL, random, true},
                       {"RANDOM", NULL, random, .label = "the last"}};
    Entrants entrants = {0};
    Lineup lineup = {&entrants};
    Error error = {0};
    assert_true(enter(&lineup, &(Entries){entries, 3}, &error));
    assert_string_equal(entrants.items[0].name, "random#2");
    assert_string_equal(entrants.items[1].name, "Random");
    assert_string_equal(entrants.items[2].name, "random#3");
    assert_false(enter(&lineup, &(Entries){entries + 3, 1}, &error));
    assert_refused(&error, "bot the last: duplicate name");
    lineup_free(&lineup);
    entrants_free(&entrants);
}

TEST(a_gate_passes_the_stronger_bot_and_keeps_to_its_budget) {
    Rig rig;
    Error error = {0};
    Gate gate;
    GateRules rules = {
        {-50, 0, 0.05, 0.05}, .max_pairs = 2, .both_fault_percent = BOTH_FAULT_PERCENT};
    rig_open(&rig);
    Tournament tournament = rig_tournament(&rig, KIND_GATE, NULL, 2, 1);
    assert_true(gate_run(&rig.session, &tournament, rules, (GateBudget){0}, &gate, &error));
    assert_int_equal(gate.ending, GATE_OUT_OF_PAIRS);
    gate_free(&gate);
    tournament_free(&tournament);
    rig_new_session(&rig);

    Outcome outcome;
    assert_true(resume(&rig.session, &(ResumeRequest){NULL, UNCHANGED, {.max_pairs = 500}},
                       &outcome, &error));
    assert_int_equal(gate_verdict(&outcome.gate), VERDICT_PASS);
    outcome_free(&outcome);
    rig_close(&rig);
}

TEST(a_sound_bot_passes_its_exam) {
    Rig rig;
    Error error = {0};
    Exams exams = {0};
    rig_open(&rig);
    Tournament tournament = rig_tournament(&rig, KIND_CHECK, NULL, 2, 1);
    assert_true(check_bots(&rig.session, &tournament, &exams, &error));
    assert_int_equal(exams.count, 2);
    FOR_EACH (const Exam, exam, &exams)
        assert_int_equal(exam_grade(exam), GRADE_OK);
    exams_free(&exams);
    tournament_free(&tournament);
    rig_close(&rig);
}

TEST_GROUP(use_cases, CASE(an_interrupted_event_resumes_with_each_game_stored_once),
           CASE(a_final_is_seeded_by_rank_once_the_league_is_over),
           CASE(a_void_game_is_played_again), CASE(a_ruling_is_made_whole_or_not_at_all),
           CASE(default_names_make_way_for_chosen_ones),
           CASE(a_gate_passes_the_stronger_bot_and_keeps_to_its_budget),
           CASE(a_sound_bot_passes_its_exam))
