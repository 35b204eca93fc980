// Preloaded into valkey-cli, this asks the test for the address of each host name, over the Unix
// socket that RESOLVER_SOCKET names. No other process is affected, and no query leaves the machine.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <netdb.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

int getaddrinfo(const char *host, const char *port, const struct addrinfo *hints, struct addrinfo **result) {
    struct sockaddr_un resolver = {.sun_family = AF_UNIX};
    snprintf(resolver.sun_path, sizeof resolver.sun_path, "%s", getenv("RESOLVER_SOCKET"));

    char address[64] = "";
    int fd = socket(AF_UNIX, SOCK_STREAM, 0);
    int answered = connect(fd, (struct sockaddr *)&resolver, sizeof resolver) == 0 && dprintf(fd, "%s\n", host) > 0 &&
                   recv(fd, address, sizeof address - 1, MSG_WAITALL) > 0;
    close(fd);
    if (!answered) return EAI_NONAME;

    __typeof__(getaddrinfo) *real = dlsym(RTLD_NEXT, "getaddrinfo");
    return real(address, port, hints, result);
}
