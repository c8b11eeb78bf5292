/* Error pages quote their own address, so a reply is cleaned before strangers see it. */
#pragma once

#include "referee/game/record.h"

/* The reply, printable, with each word hidden that gives away a URL or a part of the bot's
 * `addresses`, its URLs and commands. Caller frees. */
char *redact_reply(const Evidence *evidence, const char *addresses);
