#include "cli/version.h"

#include "db/store.h"

#include <cjson/cJSON.h>
#include <csv.h>
#include <curl/curl.h>
#include <microhttpd.h>
#include <qrencode.h>
#include <sodium.h>
#include <stdio.h>
#include <utf8proc.h>
#include <uv.h>

void version_print(void) {
    printf("kings " KINGS_VERSION " (database format %d)\n", store_format_version());
    printf("libcurl %s\n", curl_version_info(CURLVERSION_NOW)->version);
    printf("cJSON %s\n", cJSON_Version());
    printf("SQLite %s\n", store_sqlite_version());
    printf("libuv %s\n", uv_version_string());
    printf("libmicrohttpd %s\n", MHD_get_version());
    printf("utf8proc %s\n", utf8proc_version());
    printf("libsodium %s\n", sodium_version_string());
    printf("libqrencode %s\n", QRcode_APIVersionString());
    /* These two cannot be asked at run time. */
    printf("libcsv %d.%d.%d (when built)\n", CSV_MAJOR, CSV_MINOR, CSV_RELEASE);
    printf("popt %s (when built)\n", POPT_VERSION_WHEN_BUILT);
}
