/* How to reach a bot, or how to start it. */
#pragma once

#include "base/http/url.h"
#include "base/memory.h"

enum { MAX_INSTANCES = 256, COMMAND_LIMIT_BYTES = 16384 };

/* Before a URL, says that it leads from a team's relay, and not from here. */
#define RELAY_PREFIX "relay:"

typedef enum {
    ADDRESS_URLS,     /* http://a:8080,http://b:8080 */
    ADDRESS_COMMAND,  /* cmd:./bot {port}   or   cmd@8080:./bot */
    ADDRESS_STRATEGY, /* search:depth=6 */
} AddressKind;

typedef struct {
    char *line;     /* for /bin/sh */
    int fixed_port; /* 0 if any will do */
} ShellCommand;

/* Only the field of its kind is set. Release with address_free(). */
typedef struct {
    AddressKind kind;
    LIST(Url) urls;  /* replicas of one bot */
    bool is_relayed; /* its one URL */
    ShellCommand command;
    char *strategy; /* with its settings */
} Address;

bool address_is_command(const char *text);
bool address_is_relayed(const char *text);
/* Reads a command or URLs, as a user writes them. */
bool address_parse(const char *text, Address *address, Error *error);
/* One spelling for each address, in which every URL has its scheme. Caller frees. */
char *address_text(const Address *address);
/* Reads what address_text() wrote. Anything but a command or a URL is a strategy. */
bool address_read(const char *text, Address *address, Error *error);
/* For a stranger's text, which may be nothing but one URL, perhaps a relayed one. */
bool address_read_url(const char *text, Address *address, Error *error);
/* The command, with each {port} replaced. Caller frees. */
char *address_fill_in_port(const Address *address, const char *port);
void address_free(Address *address);
