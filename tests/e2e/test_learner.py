"""The learner over HTTP: it learns, plays in order, and its memory outlives its process."""
import signal
import urllib.request

LEARNER = "learner:memory=memory"


def run(kings, learner, pairs, *options, db="arena.db"):
    """Whether the learner won each game, in the order they were played."""
    kings("run", f"pupil={learner}", "reference", "--sizes", 8, "--pairs", pairs, "--db", db,
          *options)
    assert kings.faults(db) == []
    games = sorted(kings.games(db), key=lambda game: game["pair"])
    return [game["winner"] == "pupil" for game in games]


def serve(kings, spec=LEARNER):
    bot = kings.start("bot", spec, "--port", 0)
    return bot, "http://127.0.0.1:" + bot.wait_for(r":(\d+)/ until")[1]


def test_it_learns_to_beat_reference_and_remembers_after_a_restart(kings):
    first = run(kings, LEARNER, 30, "--seed", 1)
    assert not all(first[:8]) and all(first[-8:])
    assert all(run(kings, LEARNER, 4, "--seed", 2, db="again.db"))


def test_it_plays_the_games_of_sim_at_any_concurrency(kings):
    run(kings, LEARNER, 20, "--seed", 3, "--concurrency", 4)
    simulated = kings("sim", "pupil=learner:memory=other", "reference", "--sizes", 8, "--pairs", 20,
                      "--openings", "corners", "--seed", 3, "--concurrency", 4, "--csv").csv()
    assert [game["moves"] for game in kings.games()] == [game["moves"] for game in simulated]
    assert (kings.directory / "memory").read_bytes() == (kings.directory / "other").read_bytes()


def test_a_kill_loses_at_most_the_last_game(kings):
    for name, ending in [("killed", signal.SIGKILL), ("stopped", signal.SIGTERM)]:
        bot, url = serve(kings, f"learner:memory={name}")
        run(kings, url, 5, "--seed", 4, db=f"{name}.db")
        bot.signal(ending)
        bot.finish(None)
    killed, stopped = ((kings.directory / name).read_bytes() for name in ["killed", "stopped"])
    assert stopped.startswith(killed)
    assert stopped[len(killed):][47::48].count(b"\n") == 1
    serve(kings, "learner:memory=killed")


def test_an_abandoned_game_teaches_nothing(kings):
    bot, url = serve(kings)
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    for target in ["/start?y=1%7C1&o=8%7C8&g=8", "/play?m=8%7C8"] * 2:
        opener.open(url + target).close()
    bot.signal(signal.SIGTERM)
    bot.finish()
    assert (kings.directory / "memory").read_bytes() == b"kings learner\n\1\0"


def test_a_second_learner_is_refused_the_file(kings):
    serve(kings)
    refusal = kings("bot", LEARNER, "--port", 0, code=2).stderr
    assert "memory: another learner is using this memory" in refusal
