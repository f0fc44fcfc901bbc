/* Lua's `^` calls `pow`, and Lua has no hook for it. A program's own definition of a function wins
 * over the C library's, so this one gives `^` the same bits on every machine. */
#include <retake/maths.h>

RTK_API double pow(double base, double exponent);

double pow(double base, double exponent) {
    return rtk_pow(base, exponent);
}
