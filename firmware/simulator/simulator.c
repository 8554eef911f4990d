// Runs the compiled firmware in simavr, with its serial line on a pseudo-terminal.
//
// Prints the terminal's path, then answers each line of standard input with one line:
//   down N, up N   move contact N, with bounces
//   glitch N       close it for 2 ms
//   skip N         let N seconds pass at once
//   colours        what the LEDs show, as nine times rrggbb
//   reset          reset the processor; the EEPROM stays
// Otherwise simulated time never runs ahead of real time. It ends with its standard input.

#include <fcntl.h>
#include <poll.h>
#include <pty.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <termios.h>
#include <unistd.h>

#include <avr_ioport.h>
#include <avr_spi.h>
#include <avr_uart.h>
#include <sim_avr.h>
#include <sim_elf.h>

enum { BUTTONS = 9, MEGAHERTZ = 16, SLICE_US = 4000, BYTE_US = 87 };

// The wiring table of docs/reference/buttons.md: D2 to D9, and A0.
static const struct { char port; int bit; } PINS[BUTTONS] = {
    {'D', 2}, {'D', 3}, {'D', 4}, {'D', 5}, {'D', 6}, {'D', 7}, {'B', 0}, {'B', 1}, {'C', 0}};
// How long a contact stays in each position before it settles. Some outlast a scan or two.
static const int BOUNCES_US[] = {300, 200, 1500, 1200, 100, 2500, 3000, 1100, 700, 400};

static avr_t *avr;
static int terminal, uart_is_full;
static int closed[BUTTONS];
static uint32_t leds[BUTTONS];

static void on_uart_byte(avr_irq_t *irq, uint32_t value, void *unused) {
  const uint8_t byte = value;
  if (write(terminal, &byte, 1) < 0) return;  // as on a real line, what nobody reads is lost
}

static void on_uart_flow(avr_irq_t *irq, uint32_t value, void *full) {
  uart_is_full = full != NULL;
}

// A chain of APA102: 32 zero bits start it, then each LED takes 111, a brightness, blue, green, red.
static void on_spi_byte(avr_irq_t *irq, uint32_t value, void *unused) {
  static int zeros, led = BUTTONS, place;
  static uint32_t colour;
  if (place) {
    colour |= (value & 0xFF) << 8 * (place - 1);
    place = (place + 1) % 4;
    if (!place) leds[led++] = colour;
  } else if (!value) {
    if (++zeros >= 4) led = 0;
  } else if (led < BUTTONS && value > 0xE0) {
    zeros = colour = 0;
    place = 1;
  }
}

static avr_irq_t *uart_irq(int which) {
  return avr_io_getirq(avr, AVR_IOCTL_UART_GETIRQ('0'), which);
}

static void set_contact(int button, int is_closed) {
  closed[button] = is_closed;
  // Without this, simavr lets the pull-up win whenever the firmware writes to the port.
  avr_ioport_external_t outside = {.name = PINS[button].port};
  for (int i = 0; i < BUTTONS; i++)
    if (closed[i] && PINS[i].port == PINS[button].port) outside.mask |= 1 << PINS[i].bit;
  avr_ioctl(avr, AVR_IOCTL_IOPORT_SET_EXTERNAL(PINS[button].port), &outside);
  avr_raise_irq(
      avr_io_getirq(avr, AVR_IOCTL_IOPORT_GETIRQ(PINS[button].port), PINS[button].bit), !is_closed);
}

static avr_cycle_count_t wake(avr_t *unused, avr_cycle_count_t when, void *nothing) { return 0; }

static void advance(int microseconds) {
  const avr_cycle_count_t end = avr->cycle + (avr_cycle_count_t)microseconds * MEGAHERTZ;
  avr_cycle_timer_register(avr, end - avr->cycle, wake, NULL);  // ends a sleep on time
  while (avr->cycle < end) {
    const int state = avr_run(avr);
    if (state == cpu_Done || state == cpu_Crashed) exit(1);
  }
}

static void run(int microseconds) {
  uint8_t byte;
  for (int room = microseconds / BYTE_US; room && !uart_is_full; room--) {
    if (read(terminal, &byte, 1) != 1) break;
    avr_raise_irq(uart_irq(UART_IRQ_INPUT), byte);
  }
  advance(microseconds);
  usleep(microseconds);
}

static void move_contact(int button, int is_closed) {
  for (size_t i = 0; i < sizeof BOUNCES_US / sizeof *BOUNCES_US; i++) {
    set_contact(button, i % 2 ? !is_closed : is_closed);
    run(BOUNCES_US[i]);
  }
  set_contact(button, is_closed);
  for (int i = 0; i < 10; i++) run(SLICE_US);
}

static void reset(void) {
  avr_reset(avr);
  uint32_t flags = 0;  // no copy to standard output, and no real sleep while polling
  avr_ioctl(avr, AVR_IOCTL_UART_SET_FLAGS('0'), &flags);
  uart_is_full = 0;
  // A reset clears the pin registers, and simavr passes on only changes.
  for (int i = 0; i < BUTTONS; i++) {
    set_contact(i, !closed[i]);
    set_contact(i, !closed[i]);
  }
}

static void obey(const char *command) {
  unsigned button, seconds;
  if (sscanf(command, "down %u", &button) == 1 && button < BUTTONS) {
    move_contact(button, 1);
  } else if (sscanf(command, "up %u", &button) == 1 && button < BUTTONS) {
    move_contact(button, 0);
  } else if (sscanf(command, "glitch %u", &button) == 1 && button < BUTTONS) {
    set_contact(button, 1);
    run(2000);
    set_contact(button, 0);
    for (int i = 0; i < 10; i++) run(SLICE_US);
  } else if (sscanf(command, "skip %u", &seconds) == 1) {
    while (seconds--) advance(1000000);
  } else if (!strcmp(command, "colours\n")) {
    for (int i = 0; i < BUTTONS; i++) printf("%06x ", leds[i]);
  } else if (!strcmp(command, "reset\n")) {
    reset();
  } else {
    printf("unknown command");
  }
  puts("");
}

static void never_sleep(avr_t *unused, avr_cycle_count_t cycles) {}

static void log_errors(avr_t *unused, const int level, const char *format, va_list values) {
  if (level == LOG_ERROR) vfprintf(stderr, format, values);
}

int main(int count, char **arguments) {
  avr_global_logger_set(log_errors);
  elf_firmware_t firmware = {0};
  if (count != 2 || elf_read_firmware(arguments[1], &firmware)) {
    fputs("Usage: simulator buttons.elf\n", stderr);
    return 2;
  }
  firmware.frequency = MEGAHERTZ * 1000000;
  avr = avr_make_mcu_by_name("atmega328p");
  avr_init(avr);
  avr_load_firmware(avr, &firmware);
  avr->sleep = never_sleep;
  avr_irq_register_notify(uart_irq(UART_IRQ_OUTPUT), on_uart_byte, NULL);
  avr_irq_register_notify(uart_irq(UART_IRQ_OUT_XON), on_uart_flow, NULL);
  avr_irq_register_notify(uart_irq(UART_IRQ_OUT_XOFF), on_uart_flow, avr);
  avr_irq_register_notify(
      avr_io_getirq(avr, AVR_IOCTL_SPI_GETIRQ(0), SPI_IRQ_OUTPUT), on_spi_byte, NULL);
  reset();

  int other_end;
  struct termios raw = {0};
  cfmakeraw(&raw);
  if (openpty(&terminal, &other_end, NULL, &raw, NULL)) return 1;
  fcntl(terminal, F_SETFL, O_NONBLOCK);
  setvbuf(stdin, NULL, _IONBF, 0);
  setvbuf(stdout, NULL, _IOLBF, 0);
  // Unlike /dev/pts/N, this name cannot pass to another terminal when the simulator ends.
  printf("/proc/%d/fd/%d\n", getpid(), other_end);

  for (;;) {
    run(SLICE_US);
    struct pollfd input = {STDIN_FILENO, POLLIN, 0};
    char command[40];
    if (poll(&input, 1, 0) < 1) continue;
    if (!fgets(command, sizeof command, stdin)) return 0;
    obey(command);
  }
}
