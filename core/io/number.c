#include "io/number.h"

#include "base/error.h"
#include "base/scalar.h"

enum { LARGEST_EXPONENT = 100000 }; /* Any double has overflowed long before this. */

typedef struct decimal {
    uint64_t digits;
    int64_t exponent;
} decimal;

static bool is_digit_at(rtk_bytes text, size_t at) {
    return at < text.size && text.data[at] >= '0' && text.data[at] <= '9';
}

static bool is_sign_at(rtk_bytes text, size_t at) {
    return at < text.size && (text.data[at] == '-' || text.data[at] == '+');
}

/* Digits that no longer fit are beyond a double's precision too. */
static size_t read_digits(rtk_bytes text, size_t at, bool fraction, decimal *number) {
    for (; is_digit_at(text, at); at++) {
        if (number->digits < UINT64_MAX / 10) {
            number->digits = number->digits * 10 + (text.data[at] - '0');
            number->exponent -= fraction;
        } else {
            number->exponent += !fraction;
        }
    }
    return at;
}

static size_t read_exponent(rtk_bytes text, size_t start, decimal *number) {
    size_t at = start + 1 + is_sign_at(text, start + 1);
    if (!is_digit_at(text, at) || (text.data[start] | 0x20) != 'e')
        return start;
    int64_t exponent = 0;
    for (; is_digit_at(text, at); at++) {
        if (exponent < LARGEST_EXPONENT)
            exponent = exponent * 10 + (text.data[at] - '0');
    }
    number->exponent += text.data[start + 1] == '-' ? -exponent : exponent;
    return at;
}

static double value_of(decimal number) {
    static const double exact[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                   1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                   1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    if (!number.digits)
        return 0;
    uint64_t power = (uint64_t)(number.exponent < 0 ? -number.exponent : number.exponent);
    double factor = power < RTK_COUNT(exact) ? exact[power] : rtk_pow(10, (double)power);
    return number.exponent < 0 ? (double)number.digits / factor : (double)number.digits * factor;
}

static size_t read_number(rtk_bytes text, bool comma_is_point, rtk_number *out) {
    decimal number = {0};
    size_t start = is_sign_at(text, 0), whole = read_digits(text, start, false, &number);
    bool has_point = whole < text.size &&
                     (text.data[whole] == '.' || (comma_is_point && text.data[whole] == ','));
    size_t end = has_point ? read_digits(text, whole + 1, true, &number) : whole;
    if (end - start == (size_t)has_point)
        return 0;
    end = read_exponent(text, end, &number);
    bool negative = text.data[0] == '-';
    *out = (rtk_number){negative ? -value_of(number) : value_of(number),
                        (int64_t)(negative ? 0 - number.digits : number.digits),
                        end == whole && !number.exponent};
    return end;
}

size_t rtk_read_number(rtk_bytes text, rtk_number *out) {
    return read_number(text, false, out);
}

size_t rtk_read_local_number(rtk_bytes text, rtk_number *out) {
    return read_number(text, true, out);
}
