#include "ir/muting.h"

#include "ir/context.h"

void report_unless_muted(const pdlvm_diagnostic *diagnostic, void *user) {
    host_reporter *host = user;
    bool is_muted = false;
    pthread_mutex_lock(&host->lock);
    for (const muted_thread *each = host->muted; each; each = each->next)
        is_muted |= pthread_equal(each->thread, pthread_self()) != 0;
    pthread_mutex_unlock(&host->lock);
    if (!is_muted)
        host->report(diagnostic, host->user);
}

void context_mute(pdlvm_context *context, muted_thread *entry) {
    host_reporter *host = &context->reporter;
    pthread_mutex_lock(&host->lock);
    *entry = (muted_thread){host->muted, pthread_self()};
    host->muted = entry;
    pthread_mutex_unlock(&host->lock);
}

void context_unmute(pdlvm_context *context, const muted_thread *entry) {
    host_reporter *host = &context->reporter;
    pthread_mutex_lock(&host->lock);
    muted_thread **link = &host->muted;
    while (*link != entry)
        link = &(*link)->next;
    *link = entry->next;
    pthread_mutex_unlock(&host->lock);
}
