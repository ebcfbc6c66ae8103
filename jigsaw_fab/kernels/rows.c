// Rows of numbers as text.
#include "plane.h"

// At least so many digits.
static char *put_digits(char *text, uint64_t number, int digits) {
    char backwards[20], *next = backwards;
    for (; number || digits > 0; number /= 10, digits--) *next++ = '0' + number % 10;
    while (next > backwards) *text++ = *--next;
    return text;
}

static char *put_fixed(char *text, double number, int decimals) {
    uint64_t scale = 1;
    for (int nth = 0; nth < decimals; nth++) scale *= 10;
    uint64_t scaled = fabs(number) * scale + 0.5, fraction = scaled % scale;
    if (number < 0 && scaled) *text++ = '-';
    text = put_digits(text, scaled / scale, 1);
    if (!decimals) return text;
    for (; decimals > 1 && fraction % 10 == 0; decimals--) fraction /= 10;
    *text++ = '.';
    return put_digits(text, fraction, decimals);
}

// The template once for each row. It takes %d, %c and %.Nf, which leaves out trailing zeros. Gives the text's length.
KERNEL format_rows(const char *template, size letters, const double *numbers, size rows, char *text) {
    char *start = text;
    while (rows--)
        for (const char *next = template; next < template + letters; next++) {
            int decimals = 0;
            if (*next != '%') {
                *text++ = *next;
                continue;
            }
            if (*++next == '.')
                for (next++; *next != 'f'; next++) decimals = 10 * decimals + *next - '0';
            if (*next == 'c') *text++ = *numbers++;
            else text = put_fixed(text, *numbers++, decimals);
        }
    return text - start;
}
