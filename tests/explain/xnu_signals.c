/* Preloaded, this describes SIGINT to a handler as xnu does: with the pid of whichever process was
 * running when it was raised, and with no code that says how. */
#include <dlfcn.h>
#include <signal.h>
#include <stddef.h>
#include <unistd.h>

enum { NO_KNOWN_CODE = 0x7777 }; /* xnu's zero is SI_USER on Linux. */

static void (*handler)(int, siginfo_t *, void *);

static void describe_as_xnu(int number, siginfo_t *info, void *context) {
  info->si_pid = getppid();
  info->si_code = NO_KNOWN_CODE;
  usleep(100000); /* Two signals that arrive together would merge into one. */
  handler(number, info, context);
}

int sigaction(int number, const struct sigaction *action, struct sigaction *old) {
  int (*real)(int, const struct sigaction *, struct sigaction *) = dlsym(RTLD_NEXT, "sigaction");
  if (number != SIGINT || !action || !(action->sa_flags & SA_SIGINFO))
    return real(number, action, old);
  struct sigaction wrapped = *action;
  handler = action->sa_sigaction;
  wrapped.sa_sigaction = describe_as_xnu;
  return real(number, &wrapped, old);
}
