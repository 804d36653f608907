/* The bounded queue of messages, on one thread and between two. */
#include "link/queue.h"
#include "support/fixture.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

static void add(rp_queue *queue, const char *text) {
    rp_queue_add(queue, rp_message_new(RP_TRANSIENT, "topic", text, strlen(text)));
}

static void assert_next(rp_queue *queue, const char *text) {
    rp_message *message = rp_queue_take(queue, 0);
    assert_non_null(message);
    assert_string_equal(message->topic, "topic");
    assert_int_equal(message->size, strlen(text));
    assert_memory_equal(message->payload, text, message->size);
    free(message);
}

static void a_full_queue_loses_its_oldest(void **state) {
    rp_queue *queue = rp_queue_new(2, 8);
    add(queue, "a");
    add(queue, "b");
    add(queue, "");
    assert_int_equal(rp_queue_losses(queue), 1);
    assert_next(queue, "b");
    assert_next(queue, "");
    assert_null(rp_queue_take(queue, 1));

    add(queue, "seven..");
    add(queue, "two");
    assert_int_equal(rp_queue_losses(queue), 1);
    assert_next(queue, "two");
    add(queue, "left");
    rp_queue_free(queue);
}

static void some_topics_keep_only_their_latest(void **state) {
    rp_queue *queue = rp_queue_new(3, 8);
    rp_queue_keep_latest(queue, "top");
    add(queue, "a");
    add(queue, "b");
    rp_queue_add(queue, rp_message_new(RP_TRANSIENT, "other", "", 0));
    rp_queue_add(queue, rp_message_new(RP_TRANSIENT, "other", "", 0));
    add(queue, "seven..");
    add(queue, "last");
    assert_int_equal(rp_queue_losses(queue), 0);
    free(rp_queue_take(queue, 0));
    free(rp_queue_take(queue, 0));
    assert_next(queue, "last");
    assert_null(rp_queue_take(queue, 0));
    rp_queue_free(queue);
}

enum { COUNT = 20000 };

static void *count_up(void *queue) {
    for (int i = 1; i <= COUNT; i++)
        rp_queue_add(queue, rp_message_new(RP_TRANSIENT, "", &i, sizeof i));
    return NULL;
}

static void each_message_comes_in_order_or_is_counted(void **state) {
    rp_queue *queue = rp_queue_new(16, 1000);
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, count_up, queue), 0);
    size_t taken = 0;
    for (int last = 0, next; last < COUNT; last = next, taken++) {
        rp_message *message = rp_queue_take(queue, 60000);
        assert_non_null(message);
        memcpy(&next, message->payload, sizeof next);
        assert_true(next > last);
        free(message);
    }
    pthread_join(thread, NULL);
    assert_int_equal(taken + rp_queue_losses(queue), COUNT);
    rp_queue_free(queue);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_full_queue_loses_its_oldest),
        TEST(some_topics_keep_only_their_latest),
        TEST(each_message_comes_in_order_or_is_counted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
