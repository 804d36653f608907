/* A game that knows nothing of Reprise but its protocol: a ball that bounces higher each
 * time. It plays until a monitor has had it slowed down twice.
 *
 * Usage: plain-game PORT, for a broker on this machine. */
#include <mosquitto.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct {
    double height, speed;
    long tick;
    long last_tick, last_index; /* of the last repair */
    int repairs;
} game;

static void on_repair(struct mosquitto *link, void *data,
                      const struct mosquitto_message *message) {
    (void)link;
    game *ball = data;
    long tick, index;
    int who;
    if (!message->payload ||
        sscanf(message->payload,
               "{\"version\":1,\"epoch\":1,\"tick\":%9ld,\"index\":%9ld,"
               "\"rule\":\"%*[^\"]\",\"repair\":\"slow-down\",\"arguments\":[%9d]",
               &tick, &index, &who) != 3)
        return;
    if (tick < ball->last_tick || (tick == ball->last_tick && index <= ball->last_index))
        return;
    ball->last_tick = tick;
    ball->last_index = index;
    ball->speed = 400;
    ball->repairs++;
    printf("ball %d is slowed down for tick %ld\n", who, tick);
}

static void play_tick(game *ball, char *events, size_t size) {
    ball->tick++;
    ball->speed -= 900.0 / 60;
    ball->height += ball->speed / 60;
    events[0] = '\0';
    if (ball->height < 0) {
        ball->height = 0;
        ball->speed *= -1.2;
        snprintf(events, size, "{\"name\":\"bounce\",\"fields\":{\"who\":7,\"speed\":%f}}",
                 ball->speed);
    }
}

int main(int argc, char **argv) {
    char reports[64], repairs[64], events[512], report[1024];
    snprintf(reports, sizeof reports, "reprise/reports/plain-%d", getpid());
    snprintf(repairs, sizeof repairs, "reprise/repairs/plain-%d", getpid());

    game ball = {.height = 320};
    mosquitto_lib_init();
    struct mosquitto *link = mosquitto_new(NULL, true, &ball);
    mosquitto_message_callback_set(link, on_repair);
    mosquitto_will_set(link, reports, 0, NULL, 0, false);
    if (argc != 2 || mosquitto_connect(link, "127.0.0.1", atoi(argv[1]), 60) ||
        mosquitto_subscribe(link, NULL, repairs, 0))
        return 1;

    while (ball.repairs < 2) {
        play_tick(&ball, events, sizeof events);
        const int size = snprintf(
            report, sizeof report,
            "{\"version\":1,\"epoch\":1,\"sequence\":%ld,\"tick\":%ld,\"events\":[%s]}",
            ball.tick, ball.tick, events);
        if (mosquitto_publish(link, NULL, reports, size, report, 0, false) ||
            mosquitto_loop(link, 0, 1))
            return 1;
        usleep(2000);
    }
    return 0;
}
