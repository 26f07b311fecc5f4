/* The bare system calls that any drop folder needs, for bench/service.py: read each input, write two results,
 * and move the input. Two processes share the work, solve nothing, and call syncfs once at the end. */
#define _GNU_SOURCE
#include <err.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static char buffer[1 << 16];

static void write_result(int number, const char *format, ssize_t size) {
    char path[64];
    snprintf(path, sizeof path, "outbox/%d.in.result.%s", number, format);
    int file = open(path, O_WRONLY | O_CREAT, 0666);
    if (write(file, buffer, size) != size || close(file)) err(1, "%s", path);
}

int main(int argc, char **argv) {
    if (argc != 3) errx(2, "usage: service_floor FILES JSON_BYTES");
    pid_t child = fork();
    for (int number = child == 0; number < atoi(argv[1]); number += 2) {
        char from[64], to[64];
        snprintf(from, sizeof from, "inbox/%d.in", number);
        snprintf(to, sizeof to, "outbox/%d.in", number);
        int file = open(from, O_RDONLY);
        if (read(file, buffer, sizeof buffer) <= 0 || close(file) || rename(from, to)) err(1, "%s", from);
        write_result(number, "txt", 4);
        write_result(number, "json", atoi(argv[2]));
    }
    int failure = 0;
    return child != 0 && (wait(&failure) < 0 || failure || syncfs(open("outbox", O_RDONLY)));
}
