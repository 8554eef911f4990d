# The firmware of the button boards. See docs/reference/buttons.md.
#   make                     compile it
#   make flash PORT=PATH     write it to an Arduino Uno R3 (not an R4)
#   make simulator           compile the program that runs it in simavr

BUILD ?= ../build/firmware
ARDUINO ?= /usr/share/arduino/hardware/arduino/avr
SIMAVR ?= /usr/include/simavr

CORE := $(ARDUINO)/cores/arduino
SPI := $(ARDUINO)/libraries/SPI/src
INCLUDES := $(CORE) $(ARDUINO)/variants/standard $(SPI) $(ARDUINO)/libraries/EEPROM/src
# Debian's compiler lacks DECIMAL_DIG, which the Arduino core uses.
AVR := -mmcu=atmega328p -Os -ffunction-sections -fdata-sections -DF_CPU=16000000L \
       -DARDUINO=10807 -DARDUINO_ARCH_AVR -DDECIMAL_DIG=17 $(addprefix -I,$(INCLUDES))
AVR_CXX := avr-g++ $(AVR) -std=gnu++11 -fno-exceptions -fno-threadsafe-statics
PARTS := buttons main HardwareSerial HardwareSerial0 Print abi SPI hooks wiring wiring_digital

vpath %.c $(CORE)
vpath %.cpp $(CORE) $(SPI)

.PHONY: all flash simulator
all: $(BUILD)/buttons.hex
simulator: $(BUILD)/simulator $(BUILD)/buttons.elf

flash: $(BUILD)/buttons.hex
	$(if $(PORT),,$(error Name the board's port: make flash PORT=/dev/ttyACM0))
	avrdude -p atmega328p -c arduino -b 115200 -P "$(PORT)" -D -U "flash:w:$<:i"

$(BUILD)/buttons.hex: $(BUILD)/buttons.elf
	avr-objcopy -O ihex -R .eeprom $< $@

$(BUILD)/buttons.elf: $(PARTS:%=$(BUILD)/%.o)
	avr-gcc $(AVR) -Wl,--gc-sections $^ -o $@
	avr-size $@

# The unused variable is the EEPROM library's.
$(BUILD)/buttons.o: buttons/buttons.ino | $(BUILD)
	$(AVR_CXX) -Wall -Werror -Wno-unused-variable -include Arduino.h -x c++ -c $< -o $@

$(BUILD)/%.o: %.cpp | $(BUILD)
	$(AVR_CXX) -c $< -o $@

$(BUILD)/%.o: %.c | $(BUILD)
	avr-gcc $(AVR) -c $< -o $@

$(BUILD)/simulator: simulator/simulator.c | $(BUILD)
	$(CC) -O2 -Wall -Werror -isystem $(SIMAVR) $< -lsimavr -lutil -o $@

$(BUILD):
	mkdir -p $@
