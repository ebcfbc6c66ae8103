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
    double scale = 1;
    for (int nth = 0; nth < decimals; nth++) scale *= 10;
    uint64_t scaled = fabs(number) * scale + 0.5;
    if (number < 0 && scaled) *text++ = '-';
    char *end = put_digits(text, scaled, decimals + 1), *dot = end - decimals;
    if (!decimals) return end;
    while (end > dot + 1 && end[-1] == '0') end--;
    for (char *digit = end; digit > dot; digit--) *digit = digit[-1];
    *dot = '.';
    return end + 1;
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
