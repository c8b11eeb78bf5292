/*
 * When a bot on another machine falls silent, we call the roll: every other host must be heard from
 * after that moment, by a ping if it is idle and through its game if not. If most hosts are silent
 * too, the network is down. Play then pauses, and the losses are void. Otherwise they count.
 */
#include "referee/arena/outage.h"

/* A scheduler, a shutdown or a container engine stops the bots and the referee together, and may
 * reach a bot first. So a lost connection counts only once we have outlived it by this long. */
#define TIME_TO_OUTLIVE SECONDS(1)

enum { FEWEST_SILENT_HOSTS = 3, MOST_VOIDS_OF_A_GAME = 2 };

/* In rising order, since a host is as good as its best endpoint. */
typedef enum { HOST_LEFT_OUT, HOST_SILENT, HOST_UNKNOWN, HOST_ANSWERS } HostState;

typedef struct {
    int unknown;            /* hosts not yet heard from */
    bool all_needed_answer; /* those of bots with games to play */
} RollCall;

/* A request that went out during an outage may time out after it. */
static bool was_during_outage(const Outage *outage, Micros asked_at) {
    return outage->paused_at || asked_at < outage->resumed_at;
}

LossFate outage_judge_loss(const Outage *outage, const Loss *loss, RefereeState state, Micros now) {
    if (loss->may_be_outage && loss->failed_at > outage->vouched_until) {
        if (was_during_outage(outage, loss->asked_at))
            return loss->times_voided < MOST_VOIDS_OF_A_GAME ? LOSS_VOID : LOSS_COUNTS;
        return state == REFEREE_PLAYING ? LOSS_AWAITS_ROLL_CALL : LOSS_FORGOTTEN;
    }
    if (loss->reason != REASON_UNREACHABLE || now >= loss->failed_at + TIME_TO_OUTLIVE)
        return LOSS_COUNTS;
    if (state == REFEREE_PLAYING)
        return LOSS_TOO_FRESH;
    return state == REFEREE_SIGNALLED ? LOSS_FORGOTTEN : LOSS_COUNTS;
}

void outage_add_witness(Outage *outage, Witness *witness, const char *host) {
    witness->host = names_add(&outage->hosts, host);
    LIST_PUSH(&outage->witnesses, witness);
}

void outage_remove_witness(Outage *outage, const Witness *witness) {
    for (int i = outage->witnesses.count - 1; i >= 0; i--)
        if (outage->witnesses.items[i] == witness)
            outage->witnesses.items[i] = outage->witnesses.items[--outage->witnesses.count];
}

static bool is_watching(const Outage *outage) {
    return outage->hosts.list.count >= FEWEST_SILENT_HOSTS;
}

bool outage_suspect(Outage *outage, const Witness *witness, Micros asked_at) {
    if (!is_watching(outage) || witness->host == NO_HOST ||
        witness->silent_at <= witness->answered_at)
        return false;
    if (!outage->queued_at && !was_during_outage(outage, asked_at))
        outage->queued_at = witness->silent_at;
    return true;
}

static HostState state_of(const Outage *outage, const Witness *witness) {
    if (witness->absent_since && witness->absent_since < outage->judged_at)
        return HOST_LEFT_OUT;
    if (outage->paused_at)
        return witness->answered_at > GREATER(outage->paused_at, witness->silent_at) ? HOST_ANSWERS
                                                                                     : HOST_SILENT;
    if (witness->silent_at >= outage->judged_at)
        return HOST_SILENT;
    return witness->answered_at > outage->roll_call_at ? HOST_ANSWERS : HOST_UNKNOWN;
}

static RollCall call_the_roll(Outage *outage) {
    HostState *hosts = NEW_ARRAY(HostState, outage->hosts.list.count);
    RollCall roll = {.all_needed_answer = true};
    FOR_EACH (Witness *, each, &outage->witnesses) {
        Witness *witness = *each;
        HostState state = state_of(outage, witness);
        witness->is_called = state == (outage->paused_at ? HOST_SILENT : HOST_UNKNOWN);
        hosts[witness->host] = GREATER(hosts[witness->host], state);
        roll.all_needed_answer &= state != HOST_SILENT || !witness->is_needed;
    }
    outage->counted = outage->silent = 0;
    for (int i = 0; i < outage->hosts.list.count; i++) {
        outage->counted += hosts[i] != HOST_LEFT_OUT;
        outage->silent += hosts[i] == HOST_SILENT;
        roll.unknown += hosts[i] == HOST_UNKNOWN;
    }
    free(hosts);
    return roll;
}

static bool is_most(const Outage *outage, int hosts) {
    return hosts >= FEWEST_SILENT_HOSTS && 2 * hosts > outage->counted;
}

OutageNews outage_update(Outage *outage, Micros now) {
    bool any_needed = false;
    FOR_EACH (Witness *, witness, &outage->witnesses)
        any_needed |= (*witness)->is_needed;
    /* Learn at once which hosts are absent from the start. Those do not count toward an outage. */
    FOR_EACH (Witness *, witness, &outage->witnesses)
        (*witness)->is_called =
            any_needed && is_watching(outage) && !(*witness)->answered_at && !(*witness)->silent_at;
    /* Only an answer after a failure vouches for the network, so later failures wait their turn. */
    if (!outage->judged_at && outage->queued_at) {
        outage->judged_at = outage->queued_at;
        outage->queued_at = 0;
        outage->roll_call_at = now;
    }
    if (!outage->judged_at)
        return OUTAGE_NO_NEWS;
    RollCall roll = call_the_roll(outage);
    if (outage->paused_at) {
        /* Teams that have finished may have gone home; they need not come back. */
        if (is_most(outage, outage->silent) && !roll.all_needed_answer)
            return OUTAGE_NO_NEWS;
        outage->resumed_at = now;
        outage->paused_at = outage->judged_at = 0;
        return OUTAGE_ENDED;
    }
    if (is_most(outage, outage->silent)) {
        outage->paused_at = now;
        outage->queued_at = 0;
        return OUTAGE_BEGAN;
    }
    if (!is_most(outage, outage->silent + roll.unknown)) {
        outage->vouched_until = outage->roll_call_at;
        outage->judged_at = 0;
    }
    return OUTAGE_NO_NEWS;
}

bool outage_is_in_doubt(const Outage *outage) {
    return outage->judged_at || outage->queued_at;
}

void outage_free(Outage *outage) {
    names_free(&outage->hosts);
    free(outage->witnesses.items);
}
