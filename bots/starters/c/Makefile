CFLAGS ?= -O2 -g -Wall -Wextra

bot: bot.c
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ bot.c $$(pkg-config --cflags --libs libmicrohttpd)
