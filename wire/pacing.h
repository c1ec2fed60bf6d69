#pragma once

#include <sys/socket.h>

namespace sengi::wire {

// Loopback is never congested, and where BBR is the default its pacing timers take a third of a sender's time. Call
// this before binding to the address or connecting to it. Other addresses keep the host's choice.
void AvoidPacingOnLoopback(int socket, const sockaddr& address);

}  // namespace sengi::wire
