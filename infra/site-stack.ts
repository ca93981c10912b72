import { type App, Duration } from 'aws-cdk-lib';
import { Certificate } from 'aws-cdk-lib/aws-certificatemanager';
import * as cloudfront from 'aws-cdk-lib/aws-cloudfront';
import { HttpOrigin } from 'aws-cdk-lib/aws-cloudfront-origins';
import { API_PATH, LIVE_STAGE, SECURITY_HEADERS } from '../functions/site.ts';
import { SuiteStack, suppressRules } from './constructs/suite-stack.ts';
import type { GamesHosts } from './games-stack.ts';
import type { JudgeStack } from './judge-stack.ts';
import type { Settings } from './settings.ts';
import { SiteAddress } from './site/address.ts';
import { SiteFiles } from './site/files.ts';

/**
 * Forwards requests to an API with all their headers, including `Authorization` and `Sec-WebSocket-*`. Only `Host` is
 * replaced, since API Gateway finds the API by it.
 */
function passTo(host: string): cloudfront.BehaviorOptions {
  return {
    origin: new HttpOrigin(host),
    allowedMethods: cloudfront.AllowedMethods.ALLOW_ALL,
    cachePolicy: cloudfront.CachePolicy.CACHING_DISABLED,
    originRequestPolicy: cloudfront.OriginRequestPolicy.ALL_VIEWER_EXCEPT_HOST_HEADER,
    // A key that was sent in the clear should fail, not be redirected and seem to work.
    viewerProtocolPolicy: cloudfront.ViewerProtocolPolicy.HTTPS_ONLY,
  };
}

/** The same security headers as the local server sends, and HSTS. CloudFront has a setting for each. */
function securityHeaders(stack: SuiteStack): cloudfront.ResponseHeadersPolicy {
  const { 'content-security-policy': contentSecurityPolicy, 'referrer-policy': referrerPolicy } = SECURITY_HEADERS;
  return new cloudfront.ResponseHeadersPolicy(stack, 'Headers', {
    responseHeadersPolicyName: stack.globalName,
    securityHeadersBehavior: {
      contentSecurityPolicy: { contentSecurityPolicy, override: true },
      contentTypeOptions: { override: true },
      referrerPolicy: { referrerPolicy: referrerPolicy as cloudfront.HeadersReferrerPolicy, override: true },
      strictTransportSecurity: { accessControlMaxAge: Duration.days(365), override: true },
    },
  });
}

/**
 *     browser -> CloudFront -+-> bucket (the site)
 *                            +-> /api/*  HTTP API
 *                            +-> /live   WebSocket API
 */
export class SiteStack extends SuiteStack {
  constructor(app: App, settings: Settings, judge: JudgeStack, games: GamesHosts) {
    super(app, 'Site', settings, 'the site, with the APIs on its origin');
    const { domainName, certificateArn } = settings;

    const files = new SiteFiles(this, 'Files');
    const responseHeadersPolicy = securityHeaders(this);
    // There are no error pages, since they would turn the API's 404s into HTML too. The site needs none, as its own
    // routes come after the `#`.
    const distribution = new cloudfront.Distribution(this, 'Distribution', {
      comment: this.stackName,
      defaultRootObject: 'index.html',
      defaultBehavior: {
        origin: files.origin,
        responseHeadersPolicy,
        viewerProtocolPolicy: cloudfront.ViewerProtocolPolicy.REDIRECT_TO_HTTPS,
      },
      additionalBehaviors: {
        [`${API_PATH}/*`]: { ...passTo(games.api), responseHeadersPolicy },
        [`/${LIVE_STAGE}`]: passTo(games.live),
      },
      httpVersion: cloudfront.HttpVersion.HTTP2_AND_3,
      domainNames: domainName ? [domainName] : undefined,
      certificate: certificateArn ? Certificate.fromCertificateArn(this, 'Certificate', certificateArn) : undefined,
    });
    files.publish(settings.logDays);

    suppressRules(distribution, {
      CFR1: 'The games are for every country.',
      CFR2: "A firewall would cost more than the idle system, and the APIs' own addresses would bypass it.",
      CFR3: "Access logs would keep visitors' addresses and the secret links of online matches.",
      ...(!certificateArn && { CFR4: "With CloudFront's own certificate, the least TLS version cannot be chosen." }),
    });

    const url = `https://${domainName ?? distribution.domainName}`;
    new SiteAddress(this, judge.bucketFor(this), url, settings.logDays);
    this.output('SiteUrl', url, "The site's address");
    if (domainName) this.output('DnsTarget', distribution.domainName, `Point ${domainName} here`);
  }
}
