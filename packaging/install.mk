# Installing kings, and packing it. The Makefile includes this.

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
MANDIR ?= $(PREFIX)/share/man
DOCDIR ?= $(PREFIX)/share/doc/kings-arena
BASH_COMPLETION_DIR ?= $(PREFIX)/share/bash-completion/completions
ZSH_COMPLETION_DIR ?= $(PREFIX)/share/zsh/site-functions

VERSION := $(shell sed -n 's/.*define KINGS_VERSION "\(.*\)"/\1/p' cli/version.h)
DOCUMENTS := README.md $(wildcard docs/* examples/*)
TARBALL := $(BUILD)/kings-arena-$(VERSION).tar.gz

.PHONY: install uninstall deb dist

# The program writes these itself. Made with it, they leave `sudo make install` nothing to build.
all: $(BUILD)/kings.1 $(BUILD)/kings.bash $(BUILD)/kings.zsh

$(BUILD)/kings.1: $(BUILD)/kings
	@$< man >$@

$(BUILD)/kings.bash $(BUILD)/kings.zsh: $(BUILD)/kings.%: $(BUILD)/kings
	@$< completion $* >$@

install: all
	install -D -m 755 $(BUILD)/kings "$(DESTDIR)$(BINDIR)/kings"
	install -D -m 644 $(BUILD)/kings.1 "$(DESTDIR)$(MANDIR)/man1/kings.1"
	install -D -m 644 $(BUILD)/kings.bash "$(DESTDIR)$(BASH_COMPLETION_DIR)/kings"
	install -D -m 644 $(BUILD)/kings.zsh "$(DESTDIR)$(ZSH_COMPLETION_DIR)/_kings"
	@for file in $(DOCUMENTS); do install -D -m 644 $$file "$(DESTDIR)$(DOCDIR)/$$file" || exit; done

uninstall:
	rm -f "$(DESTDIR)$(BINDIR)/kings" "$(DESTDIR)$(MANDIR)/man1/kings.1"
	rm -f "$(DESTDIR)$(BASH_COMPLETION_DIR)/kings" "$(DESTDIR)$(ZSH_COMPLETION_DIR)/_kings"
	@for file in $(DOCUMENTS); do rm -f "$(DESTDIR)$(DOCDIR)/$$file" || exit; done
	@rmdir "$(DESTDIR)$(DOCDIR)/docs" "$(DESTDIR)$(DOCDIR)/examples" "$(DESTDIR)$(DOCDIR)" 2>/dev/null || true

deb:
	@scripts/packages install build deb
	@rm -rf $(BUILD)/deb
	@$(SUBMAKE) -s install DESTDIR=$(BUILD)/deb/debian/tmp PREFIX=/usr \
		ZSH_COMPLETION_DIR=/usr/share/zsh/vendor-completions
	@packaging/make-deb $(BUILD)/deb $(VERSION)

dist:
	@test -e .git || { echo "make dist packs the last commit, so it needs a git clone" >&2; false; }
	@git diff --quiet HEAD || echo "Warning: changes that are not committed are left out" >&2
	@mkdir -p $(BUILD)
	git archive --prefix=kings-arena-$(VERSION)/ --output=$(TARBALL) HEAD
