"""A view as a Word document, converted from its cards' HTML, so that a block needs no code here."""
