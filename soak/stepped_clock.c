// Preloaded into a node, this replaces the one function through which ROS reads the wall clock.
// It adds the nanoseconds in the file OFFSET_FILE, which all nodes map and so see change at once.

#include <fcntl.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

static const volatile int64_t *offset;

__attribute__((constructor)) static void map_offset(void) {
  int file = open(getenv("OFFSET_FILE"), O_RDONLY);
  offset = mmap(NULL, sizeof *offset, PROT_READ, MAP_SHARED, file, 0);
  if (offset == MAP_FAILED) abort();
  close(file);
}

int rcutils_system_time_now(int64_t *now) {
  struct timespec real;
  clock_gettime(CLOCK_REALTIME, &real);
  *now = real.tv_sec * INT64_C(1000000000) + real.tv_nsec + *offset;
  return 0;
}
