/* Runs `switchlab count` on a new terminal, types Ctrl-C, and exits with the number of SIGINTs that
 * the counted command received. With no argument, this program is that command. */
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <pty.h>
#else
#include <util.h>
#endif

enum { SECOND_SIGNAL_WAIT_US = 500000, FAILED = 99 };

static volatile sig_atomic_t interrupts;

static void count_interrupt(int number) {
  (void)number;
  interrupts++;
}

static int be_the_command(void) {
  signal(SIGINT, count_interrupt);
  if (write(STDOUT_FILENO, "!", 1) != 1) return FAILED;
  while (!interrupts) usleep(1000);
  usleep(SECOND_SIGNAL_WAIT_US);
  return interrupts;
}

int main(int argc, char **argv) {
  if (argc == 1) return be_the_command();
  int terminal;
  pid_t pid = forkpty(&terminal, NULL, NULL, NULL);
  if (pid == 0) {
    execl(argv[1], argv[1], "count", "--", argv[0], NULL);
    return FAILED;
  }
  char output[256];
  if (read(terminal, output, 1) != 1 || write(terminal, "\003", 1) != 1) return FAILED;
  while (read(terminal, output, sizeof output) > 0) {
  }
  int status;
  waitpid(pid, &status, 0);
  return WIFEXITED(status) ? WEXITSTATUS(status) : FAILED;
}
