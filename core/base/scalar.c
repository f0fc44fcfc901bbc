#include "base/scalar.h"

#include <retake/base.h>

double rtk_sin(double angle) {
    return sin(angle);
}

double rtk_cos(double angle) {
    return cos(angle);
}

double rtk_tan(double angle) {
    return tan(angle);
}

double rtk_asin(double sine) {
    return asin(rtk_clamp(sine, -1, 1));
}

double rtk_acos(double cosine) {
    return acos(rtk_clamp(cosine, -1, 1));
}

double rtk_atan2(double y, double x) {
    return atan2(y, x);
}

double rtk_exp(double x) {
    return exp(x);
}

double rtk_log(double x) {
    return log(x);
}

double rtk_pow(double base, double exponent) {
    return pow(base, exponent);
}

double rtk_damp_share(double damping, double dt) {
    const double log_of_one_percent = -4.605170185988091;
    return damping > 0 ? 1 - rtk_exp(log_of_one_percent * dt / damping) : 1;
}
