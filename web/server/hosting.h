/* The web side of a hosted event: the site, and routes for newcomers, teams and the organizer. */
#pragma once

#include "app/host.h"
#include "base/http/server.h"
#include "base/policy.h"

typedef struct Hosting Hosting;

/* Everything is borrowed until the hosting is closed. */
typedef struct {
    const char *path;                     /* of the database */
    const char *host;                     /* as for a Site */
    Networks proxies;                     /* whose X-Forwarded-For is believed */
    char *(*explain)(const Error *error); /* as for a Site */
} HostingOptions;

/* Until it is opened it answers with status 503, so that a server can take its port first. */
Hosting *hosting_new(const HostingOptions *options);
bool hosting_open(Hosting *hosting, Host *host, Error *error);
/* An HttpHandler whose context is the Hosting. It never blocks. */
void hosting_handle(void *context, HttpRequest *request);
/* After the server has stopped. */
void hosting_close(Hosting *hosting);

typedef struct {
    char *teams, *projector, *organizer;
} HostingLinks;

/* For an open hosting whose page is at `base`. Release with hosting_links_free(). */
HostingLinks hosting_links(const Hosting *hosting, const char *base);
void hosting_links_free(HostingLinks *links);
