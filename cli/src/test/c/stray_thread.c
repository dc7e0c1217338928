// Preloaded into a rank, it starts a thread pinned to STRAY_CPU, as NCCL does at its first calls.
// It waits until the rank has read its masks once, which the rank does by listing its threads.
#define _GNU_SOURCE
#include <dirent.h>
#include <dlfcn.h>
#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void *idle(void *unused) {
  pause();
  return unused;
}

static void start_stray(void) {
  cpu_set_t cpus;
  CPU_ZERO(&cpus);
  CPU_SET(atoi(getenv("STRAY_CPU")), &cpus);
  pthread_t thread;
  pthread_create(&thread, NULL, idle, NULL);
  pthread_setaffinity_np(thread, sizeof cpus, &cpus);
  pthread_setname_np(thread, "stray");
}

// Listings before MPI is loaded belong to the pinning.
DIR *opendir(const char *name) {
  static int readings;
  if (strcmp(name, "/proc/self/task") == 0 && dlopen("libmpi.so.40", RTLD_LAZY | RTLD_NOLOAD) &&
      ++readings == 2) {
    start_stray();
  }
  DIR *(*real)(const char *) = dlsym(RTLD_NEXT, "opendir");
  return real(name);
}
