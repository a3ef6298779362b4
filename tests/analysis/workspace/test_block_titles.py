from django.urls import reverse

from analysis.workspace import arranging, removal
from analysis.workspace.publishing import share_view
from imports.saved.design import duplicate


def test_a_title_replaces_the_blocks_own_until_it_is_cleared(client, owner, view):
    client.force_login(owner)
    address = reverse("view-block-title", args=[view.survey_id, view.pk, view.placements.last().pk])
    client.post(address, {"title": " Can <we>  trust it? "})
    assert ">Can &lt;we&gt; trust it?</h2>" in client.get(view.get_absolute_url()).text
    assert client.post(address, {"title": "x" * 201}).status_code == 422
    client.post(address, {"title": ""})
    assert ">Reliability &amp; Consistency</h2>" in client.get(view.get_absolute_url()).text


def test_a_new_title_reaches_a_shared_link_when_it_is_updated(client, view):
    link = share_view(view).get_absolute_url()
    arranging.title_block(view.placements.first(), "Spring sitting")
    assert "Spring sitting" not in client.get(link).text
    share_view(view)
    assert "Spring sitting" in client.get(link).text


def test_a_title_survives_copying_and_undoing_a_removal(owner, view):
    arranging.title_block(view.placements.first(), "Spring sitting")
    removal.restore(view, removal.remove(view.placements.first()).signed)
    copies = [duplicate(view.survey, owner).views.get(), arranging.duplicate_view(view)]
    assert [each.placements.first().title for each in copies] == ["Spring sitting"] * 2
