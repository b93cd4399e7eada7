// Findings, as events. The first from a site is sent at once. Its repeats are counted, and sent as a tally.
#pragma once

#include <vector>

#include "memory/buffers.h"

namespace asc_sim {

enum class Access { read, write, atomic };
enum class MissingFence { none, block, device };

// These take stamps, since the accesses are past.
void report_race(Stamp stamp, Access access, const Buffer& buffer, size_t offset, Stamp rival, Access rival_access,
                 MissingFence missing);
void report_uninitialized(Stamp stamp, const Buffer& buffer, size_t offset, bool may_be_padding);

// These are about the running thread, or the host.
void report_bad_access(Access access, uintptr_t address, size_t size);
void report_host_access(Access access, const Buffer& buffer, size_t size);
void report_failure(const char* cause);
void report_unchecked(const char* what);

void report_barrier(const std::vector<Thread>& threads);

// Adds the object "origin": the calls that led here, and the block and thread if a kernel is running.
// The host's calls are `host_site` if that is given.
void add_origin(Event& event, Site host_site = 0);

void send_tallies();
void forget_tallies();

}  // namespace asc_sim
