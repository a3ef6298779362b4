import json
from io import BytesIO

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from PIL import Image as Pillow

from common import markup
from surveys import bin
from surveys.editing import images
from surveys.models.image import Image
from tests.factories import add_question, make_survey
from tests.surveys.building.support import post


def picture(size=(40, 20), format="PNG", **details):
    file = BytesIO()
    Pillow.new("RGB", size, "red").save(file, format, **details)
    return file.getvalue()


def upload(client, survey, content, description="A red box"):
    file = SimpleUploadedFile("picture.png", content)
    return post(client, "image-upload", survey, file=file, description=description)


def test_an_uploaded_image_reaches_respondents_with_its_description(signed_in, survey):
    response = upload(signed_in, survey, picture(), "Price [in $] of *x* & <y>")
    code = json.loads(response["HX-Trigger"])["image-stored"]["code"]
    address = Image.objects.get().get_absolute_url()
    assert markup.plain_text(code) == "Price [in $] of *x* & <y>"
    assert f'<img src="{address}" alt="Price [in $] of *x* &amp; ' in markup.render(code)
    served = Client().get(address)
    assert served["Content-Type"] == "image/webp"
    assert Pillow.open(BytesIO(served.content)).convert("RGB").getpixel((0, 0)) == (255, 0, 0)


def test_a_photograph_is_turned_upright_shrunk_and_loses_its_metadata(db):
    exif = Pillow.Exif()
    exif[0x0112], exif[0x013B] = 6, "The photographer"
    stored = images.store_image(BytesIO(picture((3200, 100), "JPEG", exif=exif)))
    assert Pillow.open(BytesIO(stored.webp)).size == (50, 1600)
    assert b"photographer" not in stored.webp


def test_a_sixteen_bit_picture_keeps_its_greys(db):
    file = BytesIO()
    Pillow.new("I;16", (4, 4), 100 * 257).save(file, "PNG")
    stored = images.store_image(BytesIO(file.getvalue()))
    assert Pillow.open(BytesIO(stored.webp)).convert("L").getpixel((0, 0)) == 100


@pytest.mark.parametrize(
    "content",
    [b'<svg xmlns="http://www.w3.org/2000/svg"/>', picture()[:60], picture(format="TIFF")],
    ids=["svg", "cut short", "tiff"],
)
def test_anything_but_a_whole_common_picture_is_refused(signed_in, survey, content):
    response = upload(signed_in, survey, content)
    assert (response.status_code, Image.objects.count()) == (422, 0)
    assert "not a readable PNG" in response.text


@pytest.mark.parametrize(("limit", "words"), [("MAX_MEGABYTES", "MB"), ("MAX_MEGAPIXELS", "mega")])
def test_a_picture_past_a_limit_is_refused(signed_in, survey, monkeypatch, limit, words):
    monkeypatch.setattr(images, limit, 0)
    assert f" 0 {words}" in upload(signed_in, survey, picture()).text


def test_an_image_needs_a_description(signed_in, survey):
    assert upload(signed_in, survey, picture(), " ").status_code == 422


def test_purging_deletes_a_surveys_images_unless_a_copy_shows_them(survey, owner):
    shared, _own = (images.store_image(BytesIO(picture()), survey) for _ in range(2))
    add_question(make_survey(owner), options=[f"![A box]({shared.get_absolute_url()})", "B"])
    bin.move_to_bin(survey)
    bin.purge(survey)
    assert list(Image.objects.all()) == [shared]


@pytest.mark.parametrize(("text", "html"), [("Is 1 < 2?", ""), ("*So*", "<p><em>So</em></p>")])
def test_only_formatted_text_gets_a_preview(signed_in, survey, text, html):
    assert post(signed_in, "markdown-preview", survey, field="text", text=text).text == html
