/* A bounded queue of messages between threads. Adding never waits: when the queue is
 * full, its oldest message is lost. */
#ifndef RP_QUEUE_H
#define RP_QUEUE_H

#include <stddef.h>

typedef enum {
    RP_TRANSIENT,   /* a message for those who are subscribed now */
    RP_RETAINED,    /* one that the broker also keeps for those who come later */
    RP_OVERSIZED,   /* one that has come, with its payload left out */
    RP_CONNECTED,   /* the status of the link itself, with no topic */
    RP_DISCONNECTED /* the same; the payload says why there is no connection */
} rp_message_kind;

/* One block, to be released with free(). */
typedef struct rp_message {
    struct rp_message *next;
    rp_message_kind kind;
    const char *topic;
    size_t size;
    char payload[];
} rp_message;

rp_message *rp_message_new(rp_message_kind kind, const char *topic, const void *payload,
                           size_t size);

typedef struct rp_queue rp_queue;

/* A queue of at most MAX_MESSAGES, with at most MAX_BYTES in their payloads. */
rp_queue *rp_queue_new(size_t most_messages, size_t most_bytes);
void rp_queue_free(rp_queue *queue);

/* From now on, a message whose topic begins with PREFIX drops any that waits with the same
 * topic, which is no loss. */
void rp_queue_keep_latest(rp_queue *queue, const char *prefix);

/* Takes over MESSAGE. */
void rp_queue_add(rp_queue *queue, rp_message *message);

/* Hands over the oldest message, or NULL if none comes within MILLISECONDS. */
rp_message *rp_queue_take(rp_queue *queue, int milliseconds);

/* How many messages have been lost since this was last asked. */
size_t rp_queue_losses(rp_queue *queue);

#endif
