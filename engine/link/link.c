#include "link/link.h"

#include "world/memory.h"

#include <errno.h>
#include <mosquitto.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <time.h>
#include <unistd.h>

enum {
    MAX_QUEUED_BYTES = 32 << 20,
    MAX_FILTERS = 4,
    KEEPALIVE_SECONDS = 5,
    RETRY_MILLISECONDS = 250
};

/* Once the link is open, only its thread calls the library. */
struct rp_link {
    struct mosquitto *client;
    char *host;
    int port;
    char *filter_text, *filters[MAX_FILTERS];
    int filter_count;
    rp_queue *out, *in;
    int wakeup; /* an eventfd, signalled when there is something to send */
    pthread_t thread;
    atomic_bool closing;
    bool listening;
    const char *refusal;  /* the broker's, of this connection */
    char last_error[128]; /* the last that was reported */
};

static void post_status(rp_link *link, rp_message_kind kind, const char *text) {
    rp_queue_add(link->in, rp_message_new(kind, "", text, strlen(text)));
}

static void on_connect(struct mosquitto *client, void *data, int code) {
    rp_link *link = data;
    if (code != 0)
        link->refusal = mosquitto_connack_string(code);
    else
        mosquitto_subscribe_multiple(client, NULL, link->filter_count, link->filters, 0, 0,
                                     NULL);
}

static void on_subscribe(struct mosquitto *client, void *data, int id, int count,
                         const int *granted) {
    (void)id;
    rp_link *link = data;
    for (int i = 0; i < count; i++)
        if (granted[i] != 0) {
            link->refusal = "The broker does not let this user subscribe.";
            mosquitto_disconnect(client);
            return;
        }
    link->listening = true;
    link->last_error[0] = '\0';
    post_status(link, RP_CONNECTED, "");
}

static void on_message(struct mosquitto *client, void *data,
                       const struct mosquitto_message *message) {
    (void)client;
    const rp_link *link = data;
    const bool fits = message->payloadlen <= RP_LARGEST_PAYLOAD;
    const rp_message_kind kind = message->retain ? RP_RETAINED : RP_TRANSIENT;
    rp_queue_add(link->in,
                 rp_message_new(fits ? kind : RP_OVERSIZED, message->topic,
                                message->payload, fits ? message->payloadlen : 0));
}

/* The library's own queue has no bound, so it gets no more than the socket takes. */
static void send_waiting(rp_link *link) {
    rp_message *message;
    while (link->listening && !mosquitto_want_write(link->client) &&
           (message = rp_queue_take(link->out, 0))) {
        const int status =
            mosquitto_publish(link->client, NULL, message->topic, (int)message->size,
                              message->payload, 0, message->kind == RP_RETAINED);
        free(message);
        if (status != MOSQ_ERR_SUCCESS)
            return;
    }
}

static void await_work(const rp_link *link) {
    const short writing = mosquitto_want_write(link->client) ? POLLOUT : 0;
    struct pollfd sources[] = {
        {.fd = link->wakeup, .events = POLLIN},
        {.fd = mosquitto_socket(link->client), .events = (short)(POLLIN | writing)}};
    eventfd_t count;
    if (poll(sources, 2, RETRY_MILLISECONDS) > 0 && sources[0].revents)
        eventfd_read(link->wakeup, &count);
}

/* Connects, and exchanges messages until that fails or the link is closing. Returns the
 * status. */
static int run_connection(rp_link *link) {
    link->listening = false;
    link->refusal = NULL;
    int status = mosquitto_connect(link->client, link->host, link->port, KEEPALIVE_SECONDS);
    for (bool last = false; status == MOSQ_ERR_SUCCESS && !last;) {
        await_work(link);
        last = atomic_load(&link->closing);
        send_waiting(link);
        status = mosquitto_loop(link->client, 0, 1);
    }
    return status;
}

static void free_link(rp_link *link) {
    mosquitto_destroy(link->client); /* no DISCONNECT, so the broker sends the will */
    rp_queue_free(link->out);
    rp_queue_free(link->in);
    close(link->wakeup);
    free(link->host);
    free(link->filter_text);
    free(link);
}

static const char *explain(const rp_link *link, int status) {
    if (link->refusal)
        return link->refusal;
    if (status == MOSQ_ERR_ERRNO && errno == EPROTO) /* as later versions report it */
        return mosquitto_strerror(MOSQ_ERR_TLS);
    /* The library has no words for this one. */
    return status == MOSQ_ERR_KEEPALIVE ? "It does not answer."
                                        : mosquitto_strerror(status);
}

static void *run(void *data) {
    rp_link *link = data;
    while (!atomic_load(&link->closing)) {
        const int status = run_connection(link);
        if (status == MOSQ_ERR_SUCCESS)
            break;
        const char *why = explain(link, status);
        if (strcmp(why, link->last_error) != 0) {
            snprintf(link->last_error, sizeof link->last_error, "%s", why);
            post_status(link, RP_DISCONNECTED, why);
        }
        poll(NULL, 0, RETRY_MILLISECONDS);
    }
    return NULL;
}

static int configure(struct mosquitto *client, const rp_link_options *options) {
    mosquitto_connect_callback_set(client, on_connect);
    mosquitto_subscribe_callback_set(client, on_subscribe);
    mosquitto_message_callback_set(client, on_message);
    mosquitto_int_option(client, MOSQ_OPT_TCP_NODELAY, 1);
    int status = mosquitto_will_set(client, options->own_topic, 0, NULL, 0, true);
    if (status == MOSQ_ERR_SUCCESS)
        status = mosquitto_username_pw_set(client, options->user, options->password);
    if (status != MOSQ_ERR_SUCCESS || !options->tls)
        return status;
    return options->ca_file
               ? mosquitto_tls_set(client, options->ca_file, NULL, NULL, NULL, NULL)
               : mosquitto_int_option(client, MOSQ_OPT_TLS_USE_OS_CERTS, 1);
}

/* Signals are for the threads that were there before. */
static bool start_thread(rp_link *link) {
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    const bool started = pthread_create(&link->thread, NULL, run, link) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return started;
}

static char *copy_text(const char *text) {
    return memcpy(rp_allocate(strlen(text) + 1, 1), text, strlen(text) + 1);
}

static void start_library(void) { mosquitto_lib_init(); }

rp_link *rp_link_open(const rp_link_options *options, const char **error) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start_library);

    rp_link *link = rp_allocate(1, sizeof *link);
    link->client = mosquitto_new(NULL, true, link);
    link->host = copy_text(options->host);
    link->port = options->port;
    link->filter_text = copy_text(options->listens_to);
    for (char *rest = link->filter_text; rest && link->filter_count < MAX_FILTERS;)
        link->filters[link->filter_count++] = strsep(&rest, " ");
    link->out = rp_queue_new(options->most_out, MAX_QUEUED_BYTES);
    link->in = rp_queue_new(options->most_in, MAX_QUEUED_BYTES);
    link->wakeup = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);

    const int status = link->client && link->wakeup >= 0 ? configure(link->client, options)
                                                         : MOSQ_ERR_NOMEM;
    if (status == MOSQ_ERR_SUCCESS && start_thread(link))
        return link;
    *error = mosquitto_strerror(status == MOSQ_ERR_SUCCESS ? MOSQ_ERR_NOMEM : status);
    free_link(link);
    return NULL;
}

static void *free_when_done(void *data) {
    rp_link *link = data;
    pthread_join(link->thread, NULL);
    free_link(link);
    return NULL;
}

void rp_link_close(rp_link *link) {
    atomic_store(&link->closing, true);
    eventfd_write(link->wakeup, 1);
    struct timespec end;
    clock_gettime(CLOCK_REALTIME, &end);
    end.tv_sec++;
    pthread_t reaper;
    if (pthread_timedjoin_np(link->thread, NULL, &end) == 0)
        free_link(link);
    else if (pthread_create(&reaper, NULL, free_when_done, link) == 0)
        pthread_detach(reaper); /* a host that does not answer can take minutes */
}

void rp_link_send(rp_link *link, rp_message *message) {
    rp_queue_add(link->out, message);
    eventfd_write(link->wakeup, 1);
}

rp_message *rp_link_receive(rp_link *link, int milliseconds) {
    return rp_queue_take(link->in, milliseconds);
}

void rp_link_keep_latest(rp_link *link, const char *prefix) {
    rp_queue_keep_latest(link->in, prefix);
}

size_t rp_link_losses(rp_link *link) {
    return rp_queue_losses(link->out) + rp_queue_losses(link->in);
}
