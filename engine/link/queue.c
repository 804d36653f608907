#include "link/queue.h"

#include "world/memory.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

struct rp_queue {
    pthread_mutex_t mutex;
    pthread_cond_t added;
    rp_message *oldest, *newest;
    size_t messages, most_messages;
    size_t bytes, most_bytes;
    size_t losses;
    char *latest_only; /* a prefix of topics, or NULL */
};

rp_message *rp_message_new(rp_message_kind kind, const char *topic, const void *payload,
                           size_t size) {
    const size_t topic_size = strlen(topic) + 1;
    rp_message *message = rp_allocate(1, sizeof *message + size + topic_size);
    message->kind = kind;
    message->size = size;
    message->topic = memcpy(message->payload + size, topic, topic_size);
    if (size > 0)
        memcpy(message->payload, payload, size);
    return message;
}

rp_queue *rp_queue_new(size_t most_messages, size_t most_bytes) {
    rp_queue *queue = rp_allocate(1, sizeof *queue);
    pthread_mutex_init(&queue->mutex, NULL);
    pthread_cond_init(&queue->added, NULL);
    queue->most_messages = most_messages;
    queue->most_bytes = most_bytes;
    return queue;
}

static rp_message *remove_oldest(rp_queue *queue) {
    rp_message *message = queue->oldest;
    if (message) {
        queue->oldest = message->next;
        queue->messages--;
        queue->bytes -= message->size;
    }
    return message;
}

void rp_queue_free(rp_queue *queue) {
    while (queue->oldest)
        free(remove_oldest(queue));
    pthread_cond_destroy(&queue->added);
    pthread_mutex_destroy(&queue->mutex);
    free(queue->latest_only);
    free(queue);
}

void rp_queue_keep_latest(rp_queue *queue, const char *prefix) {
    const size_t size = strlen(prefix) + 1;
    pthread_mutex_lock(&queue->mutex);
    queue->latest_only = memcpy(rp_resize(queue->latest_only, size, 1), prefix, size);
    pthread_mutex_unlock(&queue->mutex);
}

static void drop_topic(rp_queue *queue, const char *topic) {
    for (rp_message **place = &queue->oldest, *message; (message = *place);)
        if (strcmp(message->topic, topic) == 0) {
            *place = message->next;
            queue->messages--;
            queue->bytes -= message->size;
            free(message);
        } else {
            queue->newest = message;
            place = &message->next;
        }
}

void rp_queue_add(rp_queue *queue, rp_message *message) {
    pthread_mutex_lock(&queue->mutex);
    const char *prefix = queue->latest_only;
    if (prefix && strncmp(message->topic, prefix, strlen(prefix)) == 0)
        drop_topic(queue, message->topic);
    *(queue->oldest ? &queue->newest->next : &queue->oldest) = message;
    queue->newest = message;
    queue->messages++;
    queue->bytes += message->size;
    while (queue->messages > queue->most_messages || queue->bytes > queue->most_bytes) {
        free(remove_oldest(queue));
        queue->losses++;
    }
    pthread_mutex_unlock(&queue->mutex);
    pthread_cond_signal(&queue->added);
}

static void await_message(rp_queue *queue, int milliseconds) {
    struct timespec end;
    clock_gettime(CLOCK_MONOTONIC, &end);
    const long nanoseconds = end.tv_nsec + milliseconds % 1000 * 1000000L;
    end.tv_sec += milliseconds / 1000 + nanoseconds / 1000000000;
    end.tv_nsec = nanoseconds % 1000000000;
    while (!queue->oldest &&
           pthread_cond_clockwait(&queue->added, &queue->mutex, CLOCK_MONOTONIC, &end) == 0)
        continue;
}

rp_message *rp_queue_take(rp_queue *queue, int milliseconds) {
    pthread_mutex_lock(&queue->mutex);
    if (milliseconds > 0)
        await_message(queue, milliseconds);
    rp_message *message = remove_oldest(queue);
    pthread_mutex_unlock(&queue->mutex);
    return message;
}

size_t rp_queue_losses(rp_queue *queue) {
    pthread_mutex_lock(&queue->mutex);
    const size_t losses = queue->losses;
    queue->losses = 0;
    pthread_mutex_unlock(&queue->mutex);
    return losses;
}
