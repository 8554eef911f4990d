// A board of nine lit buttons, for the Arduino Uno up to the R3.
// docs/reference/buttons.md has the protocol and the wiring.

#ifndef __AVR_ATmega328P__
#error "This firmware needs an ATmega328P, as on the Uno R3. It does not run on an Uno R4."
#endif

#include <EEPROM.h>
#include <SPI.h>
#include <avr/sleep.h>
#include <avr/wdt.h>
#include <util/crc16.h>

const uint8_t VERSION = 1;
const uint32_t BAUD = 115200;
const uint8_t BUTTONS = 9;
const uint8_t PINS[BUTTONS] = {2, 3, 4, 5, 6, 7, 8, 9, A0};
// Of 31. Nine white LEDs then stay well within what USB supplies.
const uint8_t BRIGHTNESS = 12;

// A contact counts once it has been steady for this long. Presses are urgent, releases are not.
const uint8_t CLOSED_MS = 5;
const uint8_t OPEN_MS = 30;
const uint8_t REPEAT_MS = 100;
// Without a host the lights go out, as they would promise what nobody delivers.
const uint16_t DARK_MS = 10000;

const uint8_t QUEUE = 48;
const uint8_t MAX_LINE = 180;
const uint8_t MAX_NUMBERS = 1 + 2 * BUTTONS;
// Tells this firmware's EEPROM from a blank one, or from another sketch's.
const uint32_t MAGIC = 0x746F6D31;

struct Stored {
  uint32_t magic, identity, boot;
};

struct Contact {
  bool closed;     // as last read
  bool moving;     // since it was last steady
  uint32_t edge;   // when it last changed
  uint32_t first;  // when it began to move
  uint32_t tag;    // what its light meant then
};

struct Event {
  char kind;
  uint8_t input;
  uint32_t tag, time;
};

Stored stored;
Contact contacts[BUTTONS];
uint16_t held;

uint32_t colours[BUTTONS], tags[BUTTONS], lightsName;

Event events[QUEUE];
uint8_t head, queued;
uint32_t sequence = 1;  // of the event at the head
uint32_t lost, sentAt, heardAt;

char line[MAX_LINE];
uint8_t length;
bool inLine;

// Sending

uint16_t sentCrc;

void put(char letter) {
  sentCrc = _crc_xmodem_update(sentCrc, letter);
  Serial.write(letter);
}

void putHex(uint32_t number, uint8_t least) {
  char digits[8];
  uint8_t count = 0;
  for (; number || count < least; number >>= 4) digits[count++] = "0123456789ABCDEF"[number & 15];
  while (count) put(digits[--count]);
}

void send(char kind, const uint32_t *numbers, uint8_t count) {
  Serial.write('$');
  sentCrc = 0xFFFF;
  put(kind);
  for (uint8_t i = 0; i < count; i++) {
    put(' ');
    putHex(numbers[i], 1);
  }
  const uint16_t crc = sentCrc;
  put('*');
  putHex(crc, 4);
  put('\n');
}

void sendStatus() {
  const uint32_t numbers[] = {VERSION, stored.identity, stored.boot, lightsName, held, lost};
  send('S', numbers, 6);
}

void sendEvent() {
  if (!queued) return;
  const Event &event = events[head];
  sentAt = millis();
  const uint32_t numbers[] = {
      stored.identity, stored.boot, sequence, event.input, event.tag, sentAt - event.time};
  send(event.kind, numbers, 6);
}

// Lights

// APA102 LEDs have a clock line. One-wire LEDs would need interrupts off, which loses serial bytes.
void showLights() {
  for (uint8_t i = 0; i < 4; i++) SPI.transfer(0);
  for (uint8_t i = 0; i < BUTTONS; i++) {
    SPI.transfer(0xE0 | BRIGHTNESS);
    for (uint8_t shift = 0; shift < 24; shift += 8) SPI.transfer(colours[i] >> shift);  // B, G, R
  }
  // Clocks the data to the chain's end, and makes the SK9822 show it.
  for (uint8_t i = 0; i < 5; i++) SPI.transfer(0);
}

void darken() {
  memset(colours, 0, sizeof colours);
  memset(tags, 0, sizeof tags);
  lightsName = 0;
  showLights();
}

// Receiving

void obey(char kind, const uint32_t *numbers, uint8_t count) {
  heardAt = millis();
  if (kind == 'H') {
    sendStatus();
  } else if (kind == 'L' && count == MAX_NUMBERS) {
    lightsName = numbers[0];
    for (uint8_t i = 0; i < BUTTONS; i++) {
      colours[i] = numbers[1 + 2 * i];
      tags[i] = numbers[2 + 2 * i];
    }
    showLights();
  } else if (kind == 'A' && count == 2) {
    if (!queued || numbers[0] != stored.boot || numbers[1] != sequence) return;
    head = (head + 1) % QUEUE;
    queued--;
    sequence++;
    sendEvent();
  } else if (kind == 'N' && count == 1) {
    stored.identity = numbers[0];
    EEPROM.put(0, stored);
  }
}

// Reads up to eight digits, and gives the place after them. No digit gives the same place.
uint8_t readHex(uint8_t place, uint32_t &number) {
  number = 0;
  for (uint8_t digits = 0; digits < 8 && place < length; digits++, place++) {
    const char letter = line[place];
    const bool decimal = letter >= '0' && letter <= '9';
    if (!decimal && (letter < 'A' || letter > 'F')) break;
    number = number << 4 | (decimal ? letter - '0' : letter - 'A' + 10);
  }
  return place;
}

void readLine() {
  if (length < 6) return;
  const uint8_t star = length - 5;
  uint32_t claimed;
  if (line[star] != '*' || readHex(star + 1, claimed) != length) return;
  uint16_t crc = 0xFFFF;
  for (uint8_t i = 0; i < star; i++) crc = _crc_xmodem_update(crc, line[i]);
  if (crc != claimed) return;

  uint32_t numbers[MAX_NUMBERS];
  uint8_t count = 0;
  for (uint8_t place = 1; place < star;) {
    if (line[place++] != ' ' || count == MAX_NUMBERS) return;
    const uint8_t after = readHex(place, numbers[count++]);
    if (after == place) return;
    place = after;
  }
  obey(line[0], numbers, count);
}

void receive(char letter) {
  if (letter == '$') {
    inLine = true;
    length = 0;
  } else if (inLine && letter != '\n' && length < MAX_LINE) {
    line[length++] = letter;
  } else {
    if (inLine && letter == '\n') readLine();
    inLine = false;
  }
}

// Buttons

void record(char kind, uint8_t input) {
  if (queued == QUEUE) {
    lost++;
    return;
  }
  events[(head + queued++) % QUEUE] = {kind, input, contacts[input].tag, contacts[input].first};
  if (queued == 1) sendEvent();
}

void scan(uint8_t input) {
  Contact &contact = contacts[input];
  const uint32_t now = millis();
  const bool closed = digitalRead(PINS[input]) == LOW;
  if (closed != contact.closed) {
    if (!contact.moving) {
      contact.first = now;
      contact.tag = tags[input];
    }
    contact.closed = closed;
    contact.moving = true;
    contact.edge = now;
  } else if (contact.moving && now - contact.edge >= (closed ? CLOSED_MS : OPEN_MS)) {
    contact.moving = false;
    if (closed != bitRead(held, input)) {
      bitWrite(held, input, closed);
      record(closed ? 'D' : 'U', input);
    }
  }
}

void setup() {
  MCUSR = 0;
  wdt_enable(WDTO_1S);
  EEPROM.get(0, stored);
  if (stored.magic != MAGIC) stored = {MAGIC, 0, 0};
  // Sequence numbers start anew, so the host needs another boot number to tell them apart.
  stored.boot++;
  EEPROM.put(0, stored);

  for (uint8_t i = 0; i < BUTTONS; i++) pinMode(PINS[i], INPUT_PULLUP);
  SPI.begin();
  SPI.beginTransaction(SPISettings(1000000, MSBFIRST, SPI_MODE0));
  darken();
  Serial.begin(BAUD);
  set_sleep_mode(SLEEP_MODE_IDLE);
}

void loop() {
  wdt_reset();
  // Contacts come first: one that has moved keeps the tag that it was lit with.
  for (uint8_t i = 0; i < BUTTONS; i++) scan(i);
  for (uint8_t waiting = Serial.available(); waiting; waiting--) receive(Serial.read());
  if (millis() - sentAt >= REPEAT_MS) sendEvent();
  if (lightsName && millis() - heardAt > DARK_MS) darken();
  if (!Serial.available()) sleep_mode();  // until the next byte, or the next millisecond
}
