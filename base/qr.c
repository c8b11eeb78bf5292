#include "base/qr.h"

#include <qrencode.h>

bool qr_encode(const char *text, Strings *rows, Error *error) {
    QRcode *code = QRcode_encodeString8bit(text, 0, QR_ECLEVEL_L);
    if (!code)
        return REFUSE(error, "the link is too long for a QR code");
    for (int y = 0; y < code->width; y++) {
        char *row = NEW_ARRAY(char, code->width + 1);
        for (int x = 0; x < code->width; x++)
            row[x] = code->data[y * code->width + x] & 1 ? '1' : '0';
        LIST_PUSH(rows, row);
    }
    QRcode_free(code);
    return true;
}
