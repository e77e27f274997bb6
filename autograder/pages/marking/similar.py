"""Clusters of similar code, and staff's verdicts on them."""

from flask import Blueprint, abort, request
from werkzeug import Response

from autograder.gradebook.attention import list_referrals
from autograder.gradebook.marks.log import COURSE
from autograder.gradebook.similarity.clusters import VERDICTS, SimilarCode
from autograder.pages.marking.forms import seen
from autograder.pages.marking.site import go_to, page_of, render, site

pages = Blueprint("similar", __name__, url_prefix="/similar")


@pages.get("")
def clusters() -> str:
    return render("clusters", page=page_of(site().gradebook.similar), referrals=list_referrals(site().gradebook))


@pages.get("/<cluster_id>")
def cluster(cluster_id: str) -> str:
    similar = _cluster(cluster_id)
    links = similar.cluster.links
    link = links[request.args.get("pair", 0, type=int) % len(links)]
    register = site().gradebook.marks.get_register(similar.register_key)
    page = page_of(list(enumerate(links)))
    referrals = list_referrals(site().gradebook)
    return render("cluster", similar=similar, link=link, page=page, register=register, referrals=referrals)


@pages.post("/<cluster_id>")
def give_verdict(cluster_id: str) -> Response:
    register = site().gradebook.marks.get_register(_cluster(cluster_id).register_key)
    verdict = request.form.get("verdict")
    site().session.set(COURSE, register, verdict if verdict in VERDICTS else None, seen())
    return go_to(".cluster", cluster_id=cluster_id)


def _cluster(cluster_id: str) -> SimilarCode:
    for similar in site().gradebook.similar:
        if similar.id == cluster_id:
            return similar
    abort(404, "There is no such cluster now. Its members may have changed.")
