"""The measures of the related methods: offers, legible reaches, learning and FetchFruit."""
