/* Sines, exponentials and their kin, with the same bits on every machine.
 *
 * The C library's versions differ from one system to another, and even between processors. Use
 * these for whatever reaches a world's state. Each is within one unit in the last place, and treats
 * zeros, infinities and NaN as its C namesake does. Angles here are in radians. */
#ifndef RETAKE_MATHS_H
#define RETAKE_MATHS_H

#include <retake/base.h>

RTK_BEGIN_DECLS

RTK_API double rtk_sin(double angle);
RTK_API double rtk_cos(double angle);
RTK_API double rtk_tan(double angle);
/* These two clamp their argument to [-1, 1], since rounding can take a dot product just outside. */
RTK_API double rtk_asin(double sine);
RTK_API double rtk_acos(double cosine);
RTK_API double rtk_atan2(double y, double x);

RTK_API double rtk_sinh(double x);
RTK_API double rtk_cosh(double x);
RTK_API double rtk_tanh(double x);

RTK_API double rtk_exp(double x);
RTK_API double rtk_log(double x);
/* A whole power of the base gives a whole number, so 1000 in base 10 gives exactly 3. */
RTK_API double rtk_log_in_base(double x, double base);
/* A result that a double can hold, such as 10 to the 15th, is exact. */
RTK_API double rtk_pow(double base, double exponent);

RTK_END_DECLS

#endif
