/* What the benchmarks are measured against: C, written by hand, in place. */

void fall(long count, double *restrict x, double *restrict y, const double *restrict vx,
          double *restrict vy) {
    const double gravity = 900.0;
    const double dt = 1.0 / 60;
    for (long i = 0; i < count; i++) {
        double speed = vy[i] + gravity * dt;
        double height = y[i] + speed * dt;
        if (height > 360.0) {
            height = 360.0;
            speed *= -0.9;
        }
        x[i] += vx[i] * dt;
        y[i] = height;
        vy[i] = speed;
    }
}
